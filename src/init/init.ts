import { existsSync } from 'node:fs';
import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { glob, isDynamicPattern } from 'tinyglobby';
import { systemClock } from '../clock.ts';
import { Client } from '../connectors/poll/client.ts';
import { pollOptions } from '../connectors/poll/connector.ts';
import { findExamples } from '../demo/examples.ts';
import { FreshetError } from '../error.ts';
import { formatOfContentType, formatOfPath } from '../formats/format-of.ts';
import type { FormatOptions } from '../formats/options.ts';
import { Database } from '../sql/database.ts';
import { builtinMacros } from '../sql/functions.ts';
import { addressOf } from './address.ts';
import { dashboardFile } from './dashboard-file.ts';
import { draftOf } from './draft.ts';
import { copyOfExample } from './example.ts';
import { fromGbfs, type Get, gbfsData } from './gbfs.ts';
import { streamNameOf } from './names.ts';
import { pipelineFile, verbatim } from './pipeline-file.ts';
import type { NewProject } from './project.ts';
import { type Reading, readSample } from './records.ts';
import { sampleOf } from './sample.ts';
import { testFile } from './test-file.ts';
import type { Workbench } from './trial.ts';

export interface Request {
  /** A file, a glob, a URL or an example's name. */
  source: string;
  /** Where the project will be. */
  directory: string;
  /** What the user has said of the format. */
  options: FormatOptions;
  /** The folder of the package's examples. */
  examples: string;
  warn(message: string): void;
}

export async function newProject(request: Request): Promise<NewProject> {
  const { source, examples } = request;
  if (/^https?:\/\//i.test(source) && URL.canParse(source)) return onWorkbench((bench) => fromUrl(request, bench));
  const found = await stat(source).catch(() => undefined);
  const [path] = found?.isFile() ? [source] : isDynamicPattern(source) ? await filesMatching(source) : [];
  if (path) return onWorkbench((bench) => fromFile(path, request, bench));
  const all = await findExamples(examples, { names: [], env: {}, typedIn: '.' });
  const example = all.find(({ name }) => name === source);
  if (example) return copyOfExample(example.directory);
  if (found) {
    const hint = `Name a file, or several in quotes, such as '${join(source, '*.csv')}'. For GBFS, name the URL of gbfs.json.`;
    throw new FreshetError('usage', `"${source}" is not a file`, { hint });
  }
  const hint = `Name a file, an http or https URL, or one of the examples: ${all.map(({ name }) => name).join(', ')}.`;
  throw new FreshetError('not_found', `There is no file or example "${source}"`, { hint });
}

async function filesMatching(pattern: string): Promise<string[]> {
  return (await glob(pattern, { expandDirectories: false, absolute: true })).sort();
}

async function fromFile(path: string, request: Request, bench: Workbench): Promise<NewProject> {
  const { source, directory, options, warn } = request;
  const reading = await readSample(await sampleOf(path, path), formatOfPath(path), options, bench, warn);
  if (!options.records && /^\/data(\/[\w-]+)?\/feeds$/.test(reading.options.records ?? '')) {
    const hint = 'Name the URL that it came from.';
    throw new FreshetError('usage', `${path} only lists the feeds of a GBFS system`, { hint });
  }
  // A file that is near the project is likely to move with it.
  const near = relative(directory, source);
  const named = near.startsWith('../../') ? resolve(source) : near === 'off' ? './off' : near;
  const connector = { connector: 'file', path: verbatim(named) };
  return fromReading(streamNameOf(existsSync(source) ? source : path), reading, path, connector, bench, warn);
}

async function fromUrl({ source, options, examples, warn }: Request, bench: Workbench): Promise<NewProject> {
  const url = new URL(source);
  const client = new Client(pollOptions.parse({ url: url.href }), {
    signal: new AbortController().signal,
    clock: systemClock,
  });
  const get: Get = async (address) => {
    const cannot = `Cannot read ${address.origin}${address.pathname}`;
    const reply = await client.get(address).catch((cause: FreshetError) => {
      throw new FreshetError('failed', `${cannot}: ${cause.message}`, { cause });
    });
    if (!reply) throw new FreshetError('failed', `${cannot}: the reply is empty`);
    return reply;
  };
  try {
    const reply = await get(url);
    const data = options.format || options.records ? undefined : gbfsData(reply);
    const feed = data && (await fromGbfs(url, data, get, examples));
    if (feed && 'files' in feed) return feed;
    const address = addressOf(url);
    const connector = {
      connector: feed ? 'gbfs' : 'poll',
      url: address.text,
      ...(feed?.name && { feed: feed.name }),
      every: '60s',
    };
    let reading: Reading;
    if (feed) reading = { options: { ...options, format: 'json' }, records: feed.records };
    else {
      const copy = join(bench.folder, 'reply');
      await writeFile(copy, reply.body);
      const named = formatOfPath(url.pathname) ?? formatOfContentType(reply.contentType);
      reading = await readSample(await sampleOf(copy, 'the reply'), named, options, bench, warn);
    }
    const project = await fromReading(
      streamNameOf(feed?.name ?? url.pathname),
      reading,
      'the reply',
      connector,
      bench,
      warn,
    );
    return { ...project, notes: [...project.notes, ...address.notes] };
  } finally {
    await client.close();
  }
}

async function fromReading(
  stream: string,
  reading: Reading,
  origin: string,
  connector: Record<string, string>,
  bench: Workbench,
  warn: Request['warn'],
): Promise<NewProject> {
  const draft = await draftOf(stream, reading, origin, bench, warn);
  const { time, place, measures, dimensions } = draft.story;
  const found = { time: [time?.column], place: [place?.lat, place?.lon], numbers: measures, categories: dimensions };
  const notes = Object.entries(found).flatMap(([role, columns]) => {
    const names = columns.flatMap((column) => (column ? draft.quote(column.name) : []));
    return names.length > 0 ? `  ${role.padEnd(10)} ${names.join(', ')}` : [];
  });
  return {
    files: new Map([
      ['pipeline.sql', pipelineFile(draft, connector)],
      ['dashboards/overview.yaml', dashboardFile(draft)],
      ['tests/sample.yaml', testFile(draft)],
    ]),
    notes: [
      `The stream ${draft.quote(stream)} reads ${reading.options.format}.`,
      ...notes,
      ...draft.derived.flatMap(({ name, comment }) => (comment ? `Check ${name} in pipeline.sql. ${comment}` : [])),
    ],
  };
}

async function onWorkbench<Result>(work: (bench: Workbench) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'freshet-init-'));
  const database = await Database.open();
  const connection = await database.connect();
  try {
    for (const macro of builtinMacros) await connection.run(macro);
    return await work({ connection, folder });
  } finally {
    connection.close();
    database.close();
    await rm(folder, { recursive: true, force: true });
  }
}
