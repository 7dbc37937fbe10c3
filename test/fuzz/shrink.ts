// Makes a failing scenario small, and writes it out.
import { narrowed, type Scenario, type Step } from './scenario.ts';
import { type Fault, play, projectSql } from './trial.ts';

export interface Failure {
  scenario: Scenario;
  fault: Fault;
}

/** Tries without ever shorter stretches of a list, and leaves out those that `stillFails` does not need. */
async function thin<T>(items: T[], stillFails: (fewer: T[]) => Promise<boolean>): Promise<void> {
  let kept = items;
  for (let size = Math.ceil(items.length / 2); size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = kept.length; end > 0; end -= size) {
      const fewer = [...kept.slice(0, Math.max(end - size, 0)), ...kept.slice(end)];
      if (await stillFails(fewer)) kept = fewer;
    }
  }
}

/** Drops other pipelines, then steps, then rows, for as long as it may. */
export async function shrink(first: Failure, seconds: number): Promise<Failure> {
  const deadline = performance.now() + seconds * 1000;
  let best = first;
  async function attempt(scenario: Scenario): Promise<boolean> {
    const fault = performance.now() < deadline ? await play(scenario) : undefined;
    if (fault?.kind !== first.fault.kind) return false;
    best = { scenario, fault };
    return true;
  }
  if (first.fault.view) await attempt(narrowed(first.scenario, first.fault.view));
  const read = (step: Step) => !('input' in step) || reads(best.scenario, step.input);
  await attempt({ ...best.scenario, steps: best.scenario.steps.filter(read) });
  await thin(best.scenario.steps, (steps) => attempt({ ...best.scenario, steps }));
  for (const [index, step] of best.scenario.steps.entries()) {
    if (step.do !== 'push' || step.rows.length < 2) continue;
    await thin(step.rows, (rows) =>
      attempt({ ...best.scenario, steps: best.scenario.steps.with(index, { ...step, rows }) }),
    );
  }
  return best;
}

const reads = ({ views }: Scenario, input: string) => views.some((view) => view.reads.includes(input));

function describeStep(step: Step): string {
  if (step.do === 'edit') return `edit ${step.views.map(({ name, sql }) => `${name} AS ${sql}`).join('; ')}`;
  if (step.do !== 'push') return Object.values(step).join(' ');
  const shown = step.rows.slice(0, 10).map((row) => JSON.stringify(Object.values(row)));
  return `push ${step.input} ${shown.join(' ')}${step.rows.length > 10 ? ` and ${step.rows.length - 10} more` : ''}`;
}

export function report({ scenario: { seed, zone, views, steps }, fault }: Failure): string {
  return [
    `Seed ${seed} failed (${[fault.kind, fault.view].filter(Boolean).join(' of ')}): npm run fuzz -- --seed ${seed} --pipelines 1`,
    fault.message,
    projectSql(zone, views),
    steps.map(describeStep).join('\n'),
  ].join('\n\n');
}
