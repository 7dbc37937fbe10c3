import { describe, expect, test } from 'vitest';
import { schemaOf, useDecoding } from './harness.ts';

const { file } = useDecoding();

describe('access_log', () => {
  const text = Object.fromEntries(
    ['ip', 'user', 'method', 'path', 'protocol', 'referrer', 'user_agent'].map((name) => [name, 'VARCHAR']),
  );
  const schema = schemaOf({ ...text, ts: 'TIMESTAMPTZ', status: 'INTEGER', bytes: 'BIGINT' });
  const head = '::1 - ann [14/Mar/2024:18:26:21 +0100]';
  const common = `${head} "GET /a?b=c HTTP/1.1" 200 12`;
  const row = {
    ip: '::1',
    user: 'ann',
    ts: '2024-03-14T17:26:21.000Z',
    method: 'GET',
    path: '/a?b=c',
    protocol: 'HTTP/1.1',
    status: 200,
    bytes: 12,
    referrer: null,
    user_agent: null,
  };
  const notHttp = { method: null, path: null, protocol: null };

  test('reads what servers write', async () => {
    const cases = [
      [common, {}],
      [`${common} "http://r/" "A b/1"\r`, { referrer: 'http://r/', user_agent: 'A b/1' }],
      [`${common} "-" "A" "10.0.0.1" 0.003`, { user_agent: 'A' }],
      [`${common} "-" "cut off`, { user_agent: 'cut off' }],
      [`${common} "-" "say \\"hi\\""`, { user_agent: 'say \\"hi\\"' }],
      [common.replace('ann', '-').replace(/12$/, '-'), { user: null, bytes: null }],
      [common.replace('ann', 'ann lee'), { user: 'ann lee' }],
      [`${head} "GET /a b" 200 12`, { path: '/a b', protocol: null }],
      [`${head} "POST /a"b HTTP/1.1" 200 12`, { method: 'POST', path: '/a"b' }],
      [`${head} "\\x16\\x03\\x01" 200 12`, notHttp],
      [`${head} "-" 200 12`, notHttp],
    ];
    expect(await file(schema, 'access_log', cases.map(([line]) => line).join('\n'))).toEqual({
      rows: cases.map(([, differences]) => ({ ...row, ...differences })),
      rejects: [],
    });
  });

  test('other lines are rejects', async () => {
    const late = common.replace('14/Mar', '34/Mar');
    expect(await file(schema, 'access_log', `oops\n\n${late}\n${common}`)).toEqual({
      rows: [row],
      rejects: [
        ['input:1', 'oops', 'it is not a line of a common or combined access log'],
        ['input:3', late, expect.stringContaining('column "ts": "34/Mar/2024:18:26:21 +0100"')],
      ],
    });
  });

  test('a stream with none of its fields is an error', () =>
    expect(file(schemaOf({ x: 'VARCHAR' }), 'access_log', common)).rejects.toThrow(
      'the format access_log gives ip, user',
    ));
});

describe('logfmt', () => {
  const schema = schemaOf({ n: 'INTEGER', msg: 'VARCHAR', ok: 'BOOLEAN' });

  test('reads pairs, quotes, escapes and bare keys', async () => {
    const cases = [
      ['n=1 msg=hi ok=false', { n: 1, msg: 'hi', ok: false }],
      ['msg="a n=2 b"  N=1 ok', { n: 1, msg: 'a n=2 b', ok: true }],
      ['xn=2 msg=/a?n=3&b= n=1', { n: 1, msg: '/a?n=3&b=' }],
      ['msg="say \\"hi\\"\\n\\\\" n="1"', { n: 1, msg: 'say "hi"\n\\' }],
      ['a="1 1" b="2 2" c="3 3" msg="é 4"', { msg: 'é 4' }],
      ['msg=C:\\dir n=', { msg: 'C:\\dir' }],
      ['msg="" n=1 n=2', { n: 1, msg: '' }],
      ['msg=hi\tn=1\tok', { n: 1, msg: 'hi', ok: true }],
      ['n=1\tmsg="a\tb"', { n: 1, msg: 'a\tb' }],
      ['ok msg n=1', { n: 1, ok: true }],
    ];
    expect(await file(schema, 'logfmt', cases.map(([line]) => line).join('\n'))).toEqual({
      rows: cases.map(([, values]) => ({ n: null, msg: null, ok: null, ...values })),
      rejects: [],
    });
  });

  test('other lines are rejects, and a file of them is an error', async () => {
    expect((await file(schema, 'logfmt', 'n=1\nn=x\nmsg="open\n  at main()')).rejects).toEqual([
      ['input:2', 'n=x', 'column "n": "x" is not a valid INTEGER'],
      ['input:3', 'msg="open', 'a quote is not closed'],
      ['input:4', '  at main()', 'it has none of the declared columns'],
    ]);
    await expect(file(schema, 'logfmt', 'a=1\nb=2')).rejects.toThrow('has none of the declared columns');
  });
});

test('text keeps each line as it is', async () => {
  const lines = [' a, "b" \\', 'controls \0\x01\x02\r inside', '#\t|'];
  const bytes = Buffer.concat([Buffer.from(`${lines.join('\r\n')}\n\n`), Buffer.from([0xe9])]);
  expect(await file(schemaOf({ line: 'VARCHAR' }), 'text', bytes)).toEqual({
    rows: lines.map((line) => ({ line })),
    rejects: [['input:5', 'é', expect.stringContaining('it is not UTF-8')]],
  });
});
