// The option tables of docs/dashboards.md, which come from the schema.
import type { z } from 'zod';
import { commonKeys, controlSchemas, fieldOptions, fileSchema, panelSchemas } from '../src/dashboards/schema.ts';

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

function optionsOf(shape: z.core.$ZodLooseShape, leftOut: string[] = []): string {
  const rows = Object.entries<z.ZodType>(shape)
    .filter(([key]) => !leftOut.includes(key))
    .map(([key, { description, def }]) => [
      `\`${key}\`${def.type === 'optional' ? '' : ' (required)'}`,
      description ?? '',
    ]);
  return table(['key', 'meaning'], rows);
}

/** A section for each type. Those with the same keys share one. */
function typesOf(schemas: Record<string, z.ZodObject>, leftOut: string[] = []): string {
  const sections = new Map<string, [string, string][]>();
  for (const [type, { shape }] of Object.entries(schemas)) {
    const options = optionsOf(shape, ['type', ...leftOut]);
    sections.set(options, [...(sections.get(options) ?? []), [type, shape.type.description]]);
  }
  return [...sections]
    .map(([options, types]) => {
      const about = types.map(([type, text]) => (types.length > 1 ? `- \`${type}\`: ${text}` : text));
      return [`### ${types.map(([type]) => type).join(', ')}`, about.join('\n'), options].join('\n\n');
    })
    .join('\n\n');
}

/** Fills what stands between each `<!-- generated: NAME -->` and the next `<!-- end -->`. */
export function withOptionTables(page: string): string {
  const parts: Record<string, string> = {
    file: optionsOf(fileSchema.shape),
    panel: optionsOf(commonKeys),
    panels: typesOf(panelSchemas, Object.keys(commonKeys)),
    field: optionsOf(fieldOptions.shape),
    controls: typesOf(controlSchemas),
  };
  for (const name of Object.keys(parts))
    if (!page.includes(`<!-- generated: ${name} -->`)) throw new Error(`the page has no place for "${name}"`);
  return page.replace(
    /(<!-- generated: (\w+) -->).*?(<!-- end -->)/gs,
    (_all, start, name, end) => `${start}\n${parts[name]}\n${end}`,
  );
}
