import { resolve } from 'node:path';
import type { Context } from './context.ts';
import type { Diagnostic } from './diagnostic.ts';
import { readSqlFiles, type SourceFile } from './files.ts';
import { readInput } from './input.ts';
import { createMacros } from './macros.ts';
import { Mistakes } from './mistakes.ts';
import type { Project } from './model.ts';
import { Names } from './names.ts';
import { checkPatterns } from './patterns.ts';
import { Scratch } from './scratch.ts';
import { type Environment, Secrets } from './secrets.ts';
import { readQuery, readView } from './select.ts';
import { readSink } from './sink.ts';
import { guessName, type Kind, readHead, type Statement, splitStatements } from './statements.ts';
import { readTimeZone } from './time-zone.ts';
import { type Token, tokenize } from './tokens.ts';

/**
 * Reads a project's folder, and checks each statement by itself. `project` holds what could be understood, even
 * beside mistakes, so that the planner can find the rest of them. It throws if there is no folder or no SQL file.
 */
export async function readProject(
  directory: string,
  env: Environment,
  connectors = true,
): Promise<{ project: Project; diagnostics: Diagnostic[] }> {
  const files = await readSqlFiles(directory);
  const mistakes = new Mistakes();
  const secrets = new Secrets(env);
  const scratch = await Scratch.open();
  try {
    const { settings, statements, unreadable } = await outline(files, scratch, mistakes);
    const timeZone = await readTimeZone(settings, scratch, mistakes);
    const ofKind = (...kinds: Kind[]): Statement[] => statements.filter(({ kind }) => kinds.includes(kind));
    const macros = await createMacros(ofKind('macro'), scratch, mistakes);
    const context: Context = { directory: resolve(directory), scratch, macros, secrets, mistakes, connectors };
    const broken = [...unreadable, ...macros.broken];

    async function readEach<T>(read: (statement: Statement, context: Context) => Promise<T>, ...kinds: Kind[]) {
      const definitions: NonNullable<T>[] = [];
      for (const statement of ofKind(...kinds)) {
        const definition = await mistakes.attempt(() => read(statement, context));
        if (definition) definitions.push(definition);
        else broken.push(statement.name);
      }
      return definitions;
    }

    const project: Project = {
      directory: context.directory,
      timeZone,
      macros: macros.created,
      inputs: await readEach(readInput, 'stream', 'table'),
      views: await readEach(readView, 'view'),
      queries: await readEach(readQuery, 'query'),
      sinks: await readEach(readSink, 'sink'),
      broken,
      redact: (text) => secrets.redact(text),
    };
    return { project, diagnostics: mistakes.diagnostics };
  } finally {
    scratch.close();
  }
}

interface Outline {
  settings: Token[][];
  statements: Statement[];
  /** What statements with a mistake in their first words seem to define. */
  unreadable: string[];
}

async function outline(files: SourceFile[], scratch: Scratch, mistakes: Mistakes): Promise<Outline> {
  const found: Outline = { settings: [], statements: [], unreadable: [] };
  const names = new Names();
  for (const { file, source } of files) {
    for (const tokens of splitStatements(await tokenize(scratch.connection, file, source, mistakes), mistakes)) {
      if (tokens[0]?.upper === 'SET') {
        found.settings.push(tokens);
        continue;
      }
      await checkPatterns(tokens, scratch.connection, mistakes);
      const statement = await mistakes.attempt(() => readHead(tokens));
      if (!statement) found.unreadable.push(...guessName(tokens));
      else if (await mistakes.attempt(() => names.claim(statement))) found.statements.push(statement);
    }
  }
  return found;
}
