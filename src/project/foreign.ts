// What users of Flink and ksqlDB write, and what to write here instead.
import type { Mistakes } from './mistakes.ts';
import { indexOfPhrase, spanOf, type Token } from './tokens.ts';

type Hints = Record<string, string>;

const connectorHint = 'name the source in its stream, as in WITH (connector = ...)';
const windowHint = 'write FROM TUMBLE(events, ts, INTERVAL 1 MINUTE), with no TABLE(...) or DESCRIPTOR(...)';

/** By a statement's first words. */
export const foreignStatements: Hints = {
  'CREATE MATERIALIZED': 'write CREATE VIEW: every view is kept up to date',
  'CREATE TEMP': 'leave out TEMP',
  'CREATE TEMPORARY': 'leave out TEMPORARY',
  'CREATE SOURCE': 'write CREATE STREAM or CREATE TABLE, and name the connector in WITH (...)',
  'CREATE SINK CONNECTOR': "write CREATE SINK name FROM relation WITH (connector = '...')",
  'CREATE CATALOG': connectorHint,
  'CREATE TYPE': "write the type in its column, as in kind ENUM('a', 'b')",
  'CREATE INDEX': 'remove it: views need no indexes',
  INSERT: "to send results out, write CREATE SINK name FROM view WITH (connector = '...'); add rows with freshet load",
  EXECUTE: 'write one CREATE SINK for each output',
  ALTER: 'edit the CREATE statement: a running project applies edits',
  DROP: 'remove the CREATE statement: a running project applies edits',
  SELECT: 'give it a name, as in CREATE VIEW name AS SELECT ..., or run it with freshet query',
};

/** By a phrase among a stream's or a table's columns. */
export const foreignInColumns: Hints = {
  'NOT ENFORCED': 'leave out NOT ENFORCED: a primary key is always enforced',
  'METADATA FROM': 'declare an ordinary column; for the time of arrival, write DEFAULT now()',
  'PROCTIME (': 'for the time of arrival, write: arrived TIMESTAMPTZ DEFAULT now()',
  'SOURCE_WATERMARK (': 'write WATERMARK FOR ts AS ts - INTERVAL 5 SECOND',
  TIMESTAMP_LTZ: 'write TIMESTAMPTZ',
  'WITH LOCAL TIME ZONE': 'write TIMESTAMPTZ',
  'ARRAY <': 'write a list as INTEGER[]',
  'MAP <': 'write MAP(VARCHAR, INTEGER)',
  'ROW <': 'write STRUCT(a INTEGER, b VARCHAR)',
  'STRUCT <': 'write STRUCT(a INTEGER, b VARCHAR)',
};

/** By a phrase in a SELECT. None of these is valid in DuckDB's SQL. */
export const foreignInSelect: Hints = {
  'EMIT CHANGES': 'leave it out: every view is kept up to date, and subscribers get its changes',
  'EMIT FINAL': "leave it out, and give the sink the option emit = 'closed'",
  'WINDOW TUMBLING (': 'write FROM TUMBLE(events, ts, INTERVAL 1 MINUTE), and GROUP BY window_start, window_end',
  'WINDOW HOPPING (': 'write FROM HOP(events, ts, slide, size), and GROUP BY window_start, window_end',
  'WINDOW SESSION (': 'write FROM SESSION(events, ts, gap, key), and GROUP BY key, window_start, window_end',
  'TABLE ( TUMBLE': windowHint,
  'TABLE ( HOP': 'write FROM HOP(events, ts, slide, size), with no TABLE(...) or DESCRIPTOR(...)',
  'TABLE ( SESSION': 'write FROM SESSION(events, ts, gap, key), with no TABLE(...) or DESCRIPTOR(...)',
  ', DESCRIPTOR (': windowHint,
  'GROUP BY TUMBLE (': 'write FROM TUMBLE(events, ts, INTERVAL 1 MINUTE), and GROUP BY window_start, window_end',
  'FOR SYSTEM_TIME': 'for the value at the time of the event, ASOF JOIN a stream',
};

const noKafka = 'leave it out: there is no Kafka connector, but every stream and table accepts rows over HTTP';
const valueFormat = "write format = 'json'";
const watermark = 'write WATERMARK FOR ts AS ts - INTERVAL 5 SECOND among the columns';

export const foreignOptions: Hints = {
  kafka_topic: noKafka,
  value_format: valueFormat,
  'value.format': valueFormat,
  key_format: 'leave it out, and declare the key with PRIMARY KEY',
  'key.format': 'leave it out, and declare the key with PRIMARY KEY',
  timestamp: watermark,
  timestamp_format: "write time_format = '%Y-%m-%d %H:%M:%S'",
  value_delimiter: "write separator = ';'",
  'csv.field-delimiter': "write separator = ';'",
  'json.ignore-parse-errors': 'leave it out: rows that cannot be read go to freshet.rejects',
  'csv.ignore-parse-errors': 'leave it out: rows that cannot be read go to freshet.rejects',
  'source.monitor-interval': 'leave it out: the file connector follows appends and new files',
  'properties.bootstrap.servers': noKafka,
  'scan.startup.mode': noKafka,
  retention_ms: "write retention = '7 days'",
};

export const foreignConnectors: Record<'source' | 'sink', Hints> = {
  source: {
    filesystem: "write connector = 'file'",
    http: 'leave it out: every stream and table accepts rows over HTTP',
  },
  sink: {
    filesystem: "write connector = 'lake'",
    file: "write connector = 'lake'",
    http: "write connector = 'webhook'",
  },
};

export function hintFor(hints: Hints, spelling: string): string | undefined {
  return Object.hasOwn(hints, spelling) ? hints[spelling] : undefined;
}

/** Notes each of the phrases that the tokens hold, and says whether there was one. */
export function noteForeign(tokens: readonly Token[], hints: Hints, mistakes: Mistakes): boolean {
  let found = false;
  for (const [phrase, hint] of Object.entries(hints)) {
    const at = indexOfPhrase(tokens, phrase);
    // TABLE(...) and the DESCRIPTOR(...) in it are one mistake.
    if (at < 0 || (found && phrase.includes('DESCRIPTOR'))) continue;
    const words = tokens.slice(at, at + phrase.split(' ').length).filter((token) => token.kind === 'word');
    mistakes.add(spanOf(words), `${words.map((word) => word.upper).join(' ')} is another engine's SQL`, hint);
    found = true;
  }
  return found;
}
