// Writes the JSON Schema of dashboard files, which editors read.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dashboardJsonSchema } from '../src/dashboards/schema.ts';

const folder = new URL('../schema/', import.meta.url);
mkdirSync(folder, { recursive: true });
writeFileSync(new URL('dashboard.json', folder), `${JSON.stringify(dashboardJsonSchema(), null, 2)}\n`);
