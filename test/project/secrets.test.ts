import { expect, test } from 'vitest';
import { renderDiagnostics } from '../../src/project/render.ts';
import { read } from './folder.ts';

const file = (path) => `CREATE STREAM s (a INT) WITH (connector = 'file', path = '${path}')`;

test.each([
  ['${A}/${B:-x}', { A: "it's", B: '$&' }, "it's/$&"],
  ['${A:-a b}', {}, 'a b'],
  ['${A:-x}', { A: '' }, 'x'],
  ['${A}', { A: '${B}', B: 'no' }, '${B}'],
  ['$${A} $A', { A: 'no' }, '${A} $A'],
])('%s with %j', async (written, env, path) => {
  const { project } = await read(file(written), env);
  expect(project.inputs[0].source.options.path).toBe(path);
});

test('hides a value however a message spells it', async () => {
  const { project } = await read(file('${KEY}${PIN}${NONE:-public}'), { KEY: 'p@ss w/"rd', PIN: '42' });
  const hidden = project.redact('p@ss w/"rd, p%40ss%20w%2F%22rd, p%40ss+w%2F%22rd, p@ss w/\\"rd, 42, 1420, public');
  expect(hidden).toBe('${KEY}, ${KEY}, ${KEY}, ${KEY}, ${PIN}, 1420, public');
  expect(project.redact(hidden)).toBe(hidden);
});

test('hides the parts of a URL', async () => {
  const { project } = await read(file('${URL}'), {
    URL: 'https://me:h%40x@Feeds.example/hooks/T0123456789?key=letmein',
  });
  for (const part of ['feeds.example', '/hooks/T0123456789', 'T0123456789', 'letmein', 'h@x', btoa('me:h@x')]) {
    expect(project.redact(`failed at ${part}.`)).toBe('failed at ${URL}.');
  }
});

test('no mistake quotes a value from the environment', async () => {
  const { diagnostics } = await read(
    `CREATE STREAM a (x INT) WITH (connector = '\${S}', format = '\${S}', retention = '\${S}');
     CREATE STREAM b (x INT) WITH (connector = 'poll', url = '\${S}', headers = '\${S}', expectations = '\${S}');
     CREATE SINK c FROM a WITH (connector = 'webhook', url = '\${S}', emit = '\${S}');`,
    { S: 'Hunter2-Hunter2' },
  );
  expect(diagnostics).toHaveLength(8);
  expect(renderDiagnostics(diagnostics)).not.toMatch(/hunter2/i);
});
