// Each command's code is loaded when it is called, so that `--help` loads next to nothing.
import { readFileSync } from 'node:fs';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { FreshetError } from '../error.ts';
import { basePathOf, originOf } from '../server/addresses.ts';
import { logFailure } from './service-log.ts';
import { printError } from './terminal.ts';

export async function main(argv: string[]): Promise<void> {
  // A reader that has had enough, such as `head`, is no failure.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
  let report = printError;
  const freshet = program().hook('preAction', (_freshet, command) => {
    const logs = command.options.some(({ long }) => long === '--log-format') && !command.opts().once;
    if (logs) report = (error) => logFailure(error, command.opts());
  });
  try {
    // SQL that starts with a comment would pass for an option.
    await freshet.parseAsync(argv.map((argument) => (/^--[^=]*\s/.test(argument) ? ` ${argument}` : argument)));
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else {
      report(error);
      process.exitCode = error instanceof FreshetError && error.fault === 'usage' ? 2 : 1;
    }
  }
}

function program(): Command {
  const { version, description } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const freshet = new Command('freshet').description(description).version(version).exitOverride();
  freshet.showHelpAfterError('(--help shows the usage)');

  const command = (name: string, summary: string): Command =>
    freshet.command(name).description(summary).option('--data <path>', 'the data directory (default: DIR/.freshet)');
  const onFolder = (name: string, summary: string): Command =>
    command(name, summary).argument('[dir]', 'the project folder', '.');
  const inProject = (name: string, summary: string): Command =>
    command(name, summary).option('--project <dir>', 'the project folder', '.');

  freshet
    .command('init')
    .description('write a project, with a dashboard and a test')
    .argument('<source>', "a file or a glob, a URL, or an example's name")
    .argument('[dir]', 'the project folder', '.')
    .option('--with <name=value>', 'an option of the format, such as encoding=utf-16le; may be repeated', addParameter)
    .option('--data <path>', 'not used: init writes no data')
    .action(async (source, directory, options) => (await import('./init.ts')).init(source, directory, options));
  onFolder('run', 'run the pipeline and serve it')
    .option('--port <port>', 'the port to listen on; 0 picks a free one', parsePort, 3000)
    .option('--host <host>', 'the address to listen on; any but loopback needs FRESHET_TOKEN', '127.0.0.1')
    .option('--base-path <path>', 'the path to serve it under, such as /shop/', parseBasePath)
    .option('--allow-origin <origin>', 'another origin whose pages may call the API; may be repeated', addOrigins)
    .option(
      '--memory-limit <size>',
      'what DuckDB may hold in memory, such as 4GB (default: FRESHET_MEMORY_LIMIT or 1GB)',
    )
    .addOption(logFormat().conflicts('once'))
    .addOption(
      new Option('--once', 'read the sources to their end, then exit').conflicts([
        'port',
        'host',
        'basePath',
        'allowOrigin',
      ]),
    )
    .action(async (directory, options) =>
      options.once
        ? (await import('./run-once.ts')).runOnce(directory, options)
        : (await import('./run.ts')).run(directory, options),
    );
  freshet
    .command('demo')
    .description('run the example systems at one URL')
    .argument('[name...]', 'the examples to run (default: all)')
    .option('--port <port>', 'the port to listen on (default: 3000, or a free one if that is taken)', parsePort)
    .option('--data <path>', 'a folder that keeps the data (default: a temporary one)')
    .addOption(logFormat())
    .action(async (names, options) => (await import('./demo.ts')).demo(names, options));
  inProject('query', 'run one read-only SELECT')
    .argument('<sql>', 'a SELECT, or "FROM NAME" to run a query of the project')
    .option('--param <name=value>', "one of that query's parameters; may be repeated", addParameter)
    .addOption(new Option('--format <format>', 'how to print it').choices(['table', 'json', 'csv']).default('table'))
    .action(async (sql, options) => (await import('./query.ts')).query(sql, options));
  inProject('load', 'add files to a stream or table')
    .argument('<name>')
    .argument('<file...>', 'a file, which may end in .gz, or - for standard input')
    .option('--format <format>', "the files' format (default: the declared one, else by their ending)")
    .action(async (name, files, options) => (await import('./load.ts')).load(name, files, options));
  inProject('delete', 'erase rows, and repair the views and sinks')
    .argument('<name>')
    .requiredOption('--where <sql>', 'the condition that picks the rows')
    .action(async (name, options) => (await import('./delete.ts')).erase(name, options));
  inProject('retry', "read a stream's rejects again")
    .argument('<name>')
    .action(async (name, options) => (await import('./retry.ts')).retry(name, options));
  inProject('backup', 'make a consistent copy of the data, which --data opens')
    .argument('<target>', 'a new or empty folder')
    .action(async (target, options) => (await import('./backup.ts')).backup(target, options));
  onFolder('check', "report a project's mistakes").action(async (directory, options) =>
    (await import('./check.ts')).check(directory, options),
  );
  onFolder('explain', 'show how each view is maintained').action(async (directory, options) =>
    (await import('./explain.ts')).explain(directory, options),
  );
  onFolder('test', 'run tests/*.yaml on a virtual clock')
    .option('--filter <text>', 'only the tests whose names hold this text')
    .action(async (directory, options) => (await import('./test.ts')).test(directory, options));
  onFolder('verify', 'compare each view and table with its batch answer').action(async (directory, options) =>
    (await import('./verify.ts')).verify(directory, options),
  );
  onFolder('rebuild', 'recompute each view from history').action(async (directory, options) =>
    (await import('./rebuild.ts')).rebuild(directory, options),
  );
  return freshet;
}

function logFormat(): Option {
  return new Option('--log-format <format>', 'how to log (default: text on a terminal, else json)').choices([
    'text',
    'json',
  ]);
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

function parseBasePath(text: string): string {
  return asArgument(() => basePathOf(text));
}

function addOrigins(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...asArgument(() => text.split(',').map(originOf))];
}

/** Commander names the option and its value itself. */
function asArgument<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof FreshetError ? new InvalidArgumentError(error.hint ?? error.message) : error;
  }
}

function addParameter(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write name=value.');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}
