// The shape of a dashboard file. Its descriptions are what an editor shows, through the JSON Schema.
import { z } from 'zod';
import { duration } from '../duration.ts';

const name = z.string('expected a name').min(1, 'expected a name');
const text = z.string('expected text; put it in quotes');
const scalar = z.union([z.string(), z.number(), z.boolean()], 'expected text or a number').transform(String);
/** The keys that hold such values. They are compared as text, so `01234` must not become 1234. */
export const verbatimKeys = ['where', 'parameters', 'options', 'default'];
const whole = (least: number, most: number): z.ZodInt => {
  const error = `expected a whole number from ${least} to ${most}`;
  return z.int(error).min(least, error).max(most, error);
};

export const fieldOptions = z.strictObject({
  column: name.describe("The column's name."),
  label: text.optional().describe("Shown in place of the column's name."),
  unit: name
    .meta({ examples: ['bytes', 'percent', 'seconds', 'milliseconds', 'meters', 'USD', 'none'] })
    .optional()
    .describe('bytes, percent, seconds, milliseconds, meters, a currency such as USD, any other suffix, or none.'),
  additive: z.boolean().optional().describe('Whether it is zero where there are no rows, and can be stacked.'),
});
const field = z.union([name, fieldOptions], 'expected a column, or {column, label, unit}').meta({ id: 'field' });
const fields = z
  .union([field, z.array(field).min(1, 'name at least one column')], 'expected a column or a list of columns')
  .meta({ id: 'fields' });
const one = (description: string): z.ZodOptional<typeof field> => field.optional().describe(description);
const many = (description: string): z.ZodOptional<typeof fields> => fields.optional().describe(description);

const place = z.union([name, z.tuple([name, name])], 'expected a geohash column, or [lat, lon]');
const degrees = (most: number): z.ZodNumber => {
  const error = `expected degrees from -${most} to ${most}, in the order west, south, east, north`;
  return z.number(error).min(-most, error).max(most, error);
};
const tiles = z.string().describe('A tile URL with {z}, {x} and {y}.');

export const commonKeys = {
  from: name.describe('The stream, table, view or query that it shows.'),
  title: text.optional().describe('Default: from the name in "from".'),
  description: text.optional().describe('One line that explains the panel.'),
  width: whole(1, 12).optional().describe('Of 12 columns. Panels without one share what is left of their row.'),
  height: whole(1, 20).optional().describe('In rows of about 100 pixels.'),
  parameters: z.record(name, scalar).optional().describe("Fixed values for the query's parameters."),
  where: z.record(name, scalar).optional().describe('Columns that must equal a value, or a control written $name.'),
  time: name.optional().describe('The column that the time control limits, or none.'),
  click: z.record(name, name).optional().describe("Controls that a click sets, each to a column's value."),
  order: z
    .union([name, z.array(name)], 'expected a column or a list of columns')
    .optional()
    .describe('Columns to sort by, each with a leading - for descending order. _id is the order of arrival.'),
  limit: whole(1, 1_000_000).optional().describe('The most rows to show.'),
};

function panel<const Type extends string, Shape extends z.ZodRawShape>(type: Type, description: string, shape: Shape) {
  return z.strictObject({ type: z.literal(type).describe(description), ...commonKeys, ...shape });
}

const series = {
  x: one('Along the bottom. Default: the window or the time.'),
  y: many('The numbers to draw.'),
  by: one('Each of its values is a series; none for a single series.'),
  stacked: z.boolean().optional().describe('Default: areas and bars of counts and sums are stacked.'),
};

export const panelSchemas = {
  number: panel('number', "The newest row's values.", {
    values: many('The values to show.'),
    trend: one('The time along which earlier rows make a sparkline, or none.'),
  }),
  line: panel('line', 'A line for each series.', series),
  area: panel('area', 'A filled line for each series.', series),
  bars: panel('bars', 'Upright bars along a time or a category.', series),
  ranking: panel('ranking', 'Lying bars, the longest first.', {
    labels: many('What names a bar.'),
    values: many('The numbers beside a bar. The first gives its length.'),
    newest: one('Only rows with its greatest value are shown, or none. Default: the window.'),
  }),
  scatter: panel('scatter', 'A dot for each row.', {
    x: one('A number or a time.'),
    y: one('A number.'),
    by: one('Each of its values has a colour, or none.'),
    size: one('The number that sizes a dot.'),
  }),
  histogram: panel('histogram', 'How the values of a number are spread.', {
    x: one('The number.'),
    bins: whole(2, 500).optional().describe('The most bars. Default: 30.'),
    weight: one('What each row counts for. Default: 1.'),
  }),
  heatmap: panel('heatmap', 'A grid of coloured cells.', {
    x: one("A cell's column."),
    y: one("A cell's row."),
    value: one('The number that colours a cell.'),
  }),
  table: panel('table', 'Rows that can be sorted.', { columns: many('Default: all.') }),
  log: panel('log', 'The newest rows as lines, with a search box.', { columns: many('Default: all.') }),
  map: panel('map', 'Points, geohash cells or routes.', {
    lat: one("A point's latitude."),
    lon: one("A point's longitude."),
    cell: one('A geohash, drawn as its cell.'),
    start: place.optional().describe('Where a route starts: a geohash column, or [lat, lon].'),
    end: place.optional().describe('Where a route ends: a geohash column, or [lat, lon].'),
    size: one('The number that sizes a point or a route, or none.'),
    color: one('The number or category that colours a mark, or none.'),
    details: many('Shown on hover.'),
    pick: z
      .strictObject({
        lat: name.describe('The control that gets the latitude.'),
        lon: name.describe('The control that gets the longitude.'),
        meters: z.number().positive().optional().describe('The radius of the circle that marks the place.'),
      })
      .optional()
      .describe('A click anywhere on the map sets two controls.'),
    bounds: z
      .tuple([degrees(180), degrees(90), degrees(180), degrees(90)], 'expected [west, south, east, north]')
      .optional()
      .describe('[west, south, east, north]. Default: the map fits its rows.'),
    outlines: name.optional().describe("A GeoJSON file to draw under the marks, inside the project's folder."),
    streets: z
      .union(
        [
          z.boolean(),
          tiles,
          z.strictObject({
            url: tiles,
            attribution: text.optional().describe("The credit that the tiles' makers ask for, as plain text."),
            shown: z.boolean().optional().describe('With false, the tiles wait for a click.'),
          }),
        ],
        'expected true, a tile URL, or {url, attribution}',
      )
      .optional()
      .describe("Shows a street map from the start: true for OpenStreetMap's, or a tile URL."),
  }),
};

const label = text.optional().describe("Default: from the control's name.");
const initial = scalar.optional().describe('Its value at first.');
const choice = {
  label,
  default: initial,
  options: z.array(scalar).min(1, 'give at least one option').optional().describe('A fixed list of options.'),
  from: name.optional().describe('The stream, table, view or query that holds the options.'),
  column: name.optional().describe("The column of the options. Default: the one of the control's name."),
};

export const controlSchemas = {
  time: z.strictObject({
    type: z.literal('time').describe('Limits each panel with a time, and feeds the parameters since and until.'),
    label,
    default: duration.optional().describe('The length of the live range at first, such as 15m. Default: all rows.'),
  }),
  select: z.strictObject({ type: z.literal('select').describe('One of a list of options.'), ...choice }),
  search: z.strictObject({ type: z.literal('search').describe('Any text, with suggestions.'), ...choice }),
  value: z.strictObject({ type: z.literal('value').describe('A value that a click sets.'), label, default: initial }),
};

function dashboardSchema<Control extends z.ZodType, Panel extends z.ZodType>(control: Control, panel: Panel) {
  return z.strictObject(
    {
      title: text.optional().describe("Default: from the file's name."),
      description: text.optional().describe('One line under the title.'),
      position: z.number().optional().describe('Its place among the tabs. Those without one follow, by file name.'),
      latency: z.boolean().optional().describe("Each panel's header shows its latency."),
      controls: z
        .record(name, control, 'expected a control under each name, such as time: { type: time }')
        .optional()
        .describe('By name. Each feeds the query parameters of its name.'),
      panels: z
        .array(panel, 'expected a list of panels')
        .min(1, 'add a panel, such as { type: table, from: NAME }')
        .describe('From left to right, then down.'),
    },
    'expected "panels:" and a list of panels',
  );
}

/** The reader checks each panel and control by itself, to find the mistakes of all. */
export const fileSchema = dashboardSchema(z.unknown(), z.unknown());

export function dashboardJsonSchema(): object {
  const whole = dashboardSchema(z.union(Object.values(controlSchemas)), z.union(Object.values(panelSchemas)));
  return z.toJSONSchema(whole.meta({ title: 'Freshet dashboard' }), { io: 'input', target: 'draft-7' });
}

export type FieldSpec = z.output<typeof field>;
type PanelType = keyof typeof panelSchemas;
export type PanelSpec<Type extends PanelType = PanelType> = z.output<(typeof panelSchemas)[Type]>;
export type ControlSpec = z.output<(typeof controlSchemas)[keyof typeof controlSchemas]>;
