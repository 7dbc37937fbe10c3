import { rejectsId, sinkRejectsId } from './inputs.ts';
import type { ProjectPlan } from './project.ts';

/** Whether the rows of a relation or a query come, by any way, from one of these inputs. */
export function derivesFrom({ catalog, queries }: ProjectPlan, name: string, ...inputs: string[]): boolean {
  const id = name.toLowerCase();
  return (queries.get(id)?.sources ?? [id]).some((source) =>
    catalog.get(source)?.inputs.some((input) => inputs.includes(input)),
  );
}

export function revealsRejects(plan: ProjectPlan, name: string): boolean {
  return derivesFrom(plan, name, rejectsId, sinkRejectsId);
}
