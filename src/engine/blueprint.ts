import { type Dashboards, readDashboards } from '../dashboards/read.ts';
import { checkSink } from '../delivery/sink.ts';
import { digestOf } from '../digest.ts';
import { FreshetError, messageOf } from '../error.ts';
import type { Catalog } from '../plan/catalog.ts';
import { CompiledQueries } from '../plan/compiled-queries.ts';
import { inputSpecsOf, type ProjectPlan, planInputs, planProject } from '../plan/project.ts';
import { watermarkType } from '../plan/query.ts';
import type { PlanContext } from '../plan/view.ts';
import { type Diagnostic, textOf } from '../project/diagnostic.ts';
import type { Project, SinkDefinition } from '../project/model.ts';
import { readProject } from '../project/read.ts';
import { suggest } from '../project/suggest.ts';
import { type Connection, Database } from '../sql/database.ts';
import { builtinMacros } from '../sql/functions.ts';
import { literal } from '../sql/quote.ts';
import { Syntax } from '../sql/syntax.ts';
import type { Definitions } from '../storage/manifest.ts';
import { feedShapeOf } from './live/feed-shape.ts';
import { relationsOf } from './outline.ts';

/** A project, read and planned. It has a DuckDB of its own, so that planning an edit disturbs nothing that runs. */
export interface Blueprint extends ProjectPlan, PlanContext, Dashboards {
  project: Project;
  compiled: CompiledQueries;
  definitions: Definitions;
  /** Changes with any edit but that of a dashboard. */
  sqlDigest: string;
  /** Whether its sources and sinks were checked, and can run. */
  connectors: boolean;
  diagnostics: Diagnostic[];
  close(): void;
}

export const isError = ({ severity }: Diagnostic): boolean => severity === 'error';

/** `busy`, since a command that has reached this process can do its work once the project is closed here. */
export function requireConnectors({ connectors }: Blueprint): void {
  if (!connectors) throw new FreshetError('busy', 'the project is open without its sources and sinks');
}

async function openPlanner(): Promise<{ connection: Connection; close(): void }> {
  const database = await Database.open();
  const connection = await database.connect();
  const close = (): void => {
    connection.close();
    database.close();
  };
  await connection.run(builtinMacros.join('\n;'));
  return { connection, close };
}

async function syntaxUnder({ timeZone, macros }: Definitions, connection: Connection): Promise<Syntax> {
  await connection.run([`SET GLOBAL TimeZone = ${literal(timeZone)}`, ...macros].join('\n;'));
  return new Syntax(connection);
}

export async function drawBlueprint(
  directory: string,
  env: Record<string, string | undefined>,
  connectors = true,
): Promise<Blueprint> {
  // Each of the two opens a DuckDB, off the main thread.
  const [reading, opening] = [readProject(directory, env, connectors), openPlanner()];
  await Promise.allSettled([reading, opening]);
  const { connection, close } = await opening;
  try {
    const { project, diagnostics } = await reading;
    const { timeZone } = project;
    const macros = project.macros.map(({ statement }) => textOf(statement));
    const definitions = { timeZone, macros, inputs: inputSpecsOf(project) };
    const syntax = await syntaxUnder(definitions, connection);
    const planned = await planProject(project, syntax);
    diagnostics.push(...planned.diagnostics);
    for (const sink of connectors ? planned.plan.sinks : [])
      diagnostics.push(...(await checkSinkOf(sink, planned.plan, connection, project)));
    const relations = await relationsOf(project, planned.plan, syntax);
    const declared = [...project.broken, ...[...project.views, ...project.queries].map(({ name }) => name)];
    const { diagnostics: found, ...dashboards } = await readDashboards(project.directory, relations, declared);
    diagnostics.push(...found);
    const sqlDigest = digestOf([definitions, sourcesOf(project)]);
    return {
      ...planned.plan,
      ...dashboards,
      compiled: new CompiledQueries({ ...planned.plan, syntax, timeZone }),
      syntax,
      timeZone,
      project,
      definitions,
      sqlDigest,
      connectors,
      diagnostics,
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

/** The text of each file that defines something. */
function sourcesOf({ inputs, views, queries, sinks }: Project): string[] {
  return [...new Set([...inputs, ...views, ...queries, ...sinks].flatMap(({ span }) => [span.file, span.source]))];
}

/** The inputs as an earlier run defined them. */
export async function planStoredInputs(definitions: Definitions): Promise<Catalog> {
  const { connection, close } = await openPlanner();
  try {
    return await planInputs(definitions.inputs, await syntaxUnder(definitions, connection), definitions.timeZone);
  } finally {
    close();
  }
}

async function checkSinkOf(
  sink: SinkDefinition,
  plan: ProjectPlan,
  connection: Connection,
  project: Project,
): Promise<Diagnostic[]> {
  const { from, target, span } = sink;
  const id = from.name.toLowerCase();
  const [relation, query] = [plan.catalog.get(id), plan.queries.get(id)];
  const mistake = (message: string, hint?: string): Diagnostic[] => [
    { severity: 'error', message, hint, span: from.span },
  ];
  if (query?.parameters.length)
    return mistake(`a sink cannot read "${from.name}", which has parameters`, 'Write a query without any.');
  if (!relation && !query) {
    const known = [...plan.catalog.keys(), ...plan.queries.keys()].filter((name) => name === name.toLowerCase());
    return mistake(`unknown stream, table, view or query "${from.name}"`, suggest(from.name, known));
  }
  const waits = (target.emit ?? (target.connector === 'webhook' ? 'closed' : 'changes')) === 'closed';
  if (waits && relation?.shape.window && !watermarkType(plan.catalog, relation)) {
    const hint = "Give its streams a WATERMARK, or write emit = 'changes'.";
    return mistake(`"${sink.name}" waits for windows to close, and those of "${from.name}" never do`, hint);
  }
  if (relation?.shape.expiry?.scattered && feedShapeOf(plan, id).axis === 'event') {
    const stream = plan.catalog.get(relation.shape.expiry.stream)?.name;
    return mistake(
      `"${sink.name}" would lose data: it cannot tell which rows of "${from.name}" leave by the retention of "${stream}"`,
      `Give each part of a union a sink of its own. In a join, put "${stream}" first, and use no RIGHT or FULL join.`,
    );
  }
  const mistakes = await checkSink(connection, target, feedShapeOf(plan, id)).catch((error: unknown) => [
    { message: messageOf(error) },
  ]);
  return mistakes.map((found) => ({ severity: 'error', ...found, message: project.redact(found.message), span }));
}
