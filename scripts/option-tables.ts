// The option tables of the docs, which come from the schemas.
import { z } from 'zod';
import { sinkConnectors } from '../src/connectors/sinks.ts';
import { sourceConnectors } from '../src/connectors/sources.ts';
import { commonKeys, controlSchemas, fieldOptions, fileSchema, panelSchemas } from '../src/dashboards/schema.ts';
import { formatOptions } from '../src/formats/options.ts';
import { retentionOption } from '../src/project/input.ts';
import { deliveryOptions } from '../src/project/sink.ts';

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

/** The options of a WITH clause. */
function withClause({ shape }: z.ZodObject): string {
  const rows = Object.entries<z.ZodType>(shape).map(([name, schema]) => {
    if (!schema.description) throw new Error(`the option "${name}" has no description`);
    const choices = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }).enum;
    const text = `${choices ? `One of ${choices.map((choice) => `'${choice}'`).join(', ')}. ` : ''}${schema.description}`;
    return [
      `\`${name}\`${schema.safeParse(undefined).success ? '' : ' (required)'}`,
      text.replace(/(?<= )'[^']+'/g, '`$&`'),
    ];
  });
  return table(['option', 'meaning'], rows);
}

function connectorTables(side: string, connectors: Record<string, { options: z.ZodObject }>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(connectors).map(([name, { options }]) => [`${name}_${side}`, withClause(options)]),
  );
}

/** Each table, by the name of its place in a page. */
export function optionTables(): Record<string, string> {
  const aboutBatches = { expectations: true, on_violation: true, batch_rows: true } as const;
  return {
    file: optionsOf(fileSchema.shape),
    panel: optionsOf(commonKeys),
    panels: typesOf(panelSchemas, Object.keys(commonKeys)),
    field: optionsOf(fieldOptions.shape),
    controls: typesOf(controlSchemas),
    ...connectorTables('source', sourceConnectors),
    ...connectorTables('sink', sinkConnectors),
    delivery: withClause(deliveryOptions),
    format: withClause(formatOptions.omit(aboutBatches)),
    expectations: withClause(formatOptions.pick(aboutBatches)),
    retention: withClause(retentionOption),
  };
}

/** Fills what stands between each `<!-- generated: NAME -->` and the next `<!-- end -->`. */
export function withOptionTables(page: string): string {
  const tables = optionTables();
  return page.replace(/(<!-- generated: (\w+) -->).*?(<!-- end -->)/gs, (_all, start, name, end) => {
    if (!(name in tables)) throw new Error(`there is no table "${name}"`);
    return `${start}\n${tables[name]}\n${end}`;
  });
}
