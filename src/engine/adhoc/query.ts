import type { Result } from '../../api.ts';
import { emptyVisibleRows } from '../../plan/catalog.ts';
import { compileQuery } from '../../plan/query.ts';
import { withRelations } from '../../plan/references.ts';
import { jsonObject } from '../../sql/json.ts';
import { type Core, momentOf } from '../core.ts';
import { queryReading, type Reading } from '../reading.ts';
import { asFreshetError } from '../reads.ts';
import { joinRows, resultOf } from '../results.ts';

export async function query(core: Core, sql: string): Promise<Result> {
  const reading = await adHocReading(core, sql).catch((error) => Promise.reject(asFreshetError(error, sql)));
  const { text } = await core.views.read(reading.ids, (snapshot, connection) =>
    joinRows(connection, reading.rows(snapshot), jsonObject(reading.columns)),
  );
  return resultOf(reading.columns, text);
}

async function adHocReading(core: Core, sql: string): Promise<Reading> {
  const { blueprint } = core;
  const compiled = await compileQuery(await blueprint.syntax.parse(sql), new Map(), momentOf(core), blueprint);
  const empty = compiled.references.map(({ relation }) => emptyVisibleRows(relation.shape));
  return queryReading(compiled, await blueprint.syntax.describe(withRelations(compiled.sql, empty)));
}
