import { literal } from '../sql/quote.ts';
import { Cursor } from './cursor.ts';
import { diagnosticFromDuckDB } from './engine-error.ts';
import { type Mistakes, mistake } from './mistakes.ts';
import type { Scratch } from './scratch.ts';
import { spanOf, type Token, unquoted } from './tokens.ts';

const form = "write SET TimeZone = 'Europe/Paris'";

/** Applies the project's SET statements to the scratch database, and gives the zone's canonical name. */
export async function readTimeZone(statements: Token[][], scratch: Scratch, mistakes: Mistakes): Promise<string> {
  let zone: string | undefined;
  for (const tokens of statements) {
    await mistakes.attempt(async () => {
      const name = readZone(tokens);
      if (zone) throw mistake(spanOf(tokens), 'the time zone is set twice', 'keep one: a project has one zone');
      await scratch.connection.run(`SET GLOBAL TimeZone = ${literal(unquoted(name))}`).catch((error) => {
        const hint = diagnosticFromDuckDB(error, name).hint ?? form;
        throw mistake(name, `unknown time zone ${name.text}`, hint);
      });
      ({ zone } = await scratch.connection.row<{ zone: string }>(`SELECT current_setting('TimeZone') AS zone`));
    });
  }
  return zone ?? 'UTC';
}

function readZone(tokens: Token[]): Token {
  const cursor = new Cursor(tokens, form);
  cursor.expect('SET');
  if (!cursor.accept('TIME ZONE')) {
    const setting = cursor.take('TimeZone', 'word', 'quoted', 'string');
    if (unquoted(setting).toLowerCase() !== 'timezone') throw mistake(setting, 'a project can set only TimeZone', form);
    if (!cursor.accept('TO')) cursor.expect('=');
  }
  const name = cursor.take("a zone's name in single quotes", 'string');
  cursor.end('";"');
  return name;
}
