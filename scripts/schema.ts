// Writes what comes from the schema of dashboard files: the JSON Schema that editors read, and the docs' tables.
import { readFileSync, writeFileSync } from 'node:fs';
import { dashboardJsonSchema } from '../src/dashboards/schema.ts';
import { withOptionTables } from './option-tables.ts';

const schema = new URL('../schema/dashboard.json', import.meta.url);
writeFileSync(schema, `${JSON.stringify(dashboardJsonSchema(), null, 2)}\n`);

const page = new URL('../docs/dashboards.md', import.meta.url);
writeFileSync(page, withOptionTables(readFileSync(page, 'utf8')));
