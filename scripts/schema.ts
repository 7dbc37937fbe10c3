// Writes what comes from the schemas: the JSON Schema of dashboard files, and the docs' tables.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dashboardJsonSchema } from '../src/dashboards/schema.ts';
import { withOptionTables } from './option-tables.ts';

const schema = new URL('../schema/dashboard.json', import.meta.url);
writeFileSync(schema, `${JSON.stringify(dashboardJsonSchema(), null, 2)}\n`);

const docs = new URL('../docs/', import.meta.url);
for (const name of readdirSync(docs).filter((file) => file.endsWith('.md'))) {
  const page = new URL(name, docs);
  writeFileSync(page, withOptionTables(readFileSync(page, 'utf8')));
}
