import type { Catalog, RelationPlan } from '../../plan/catalog.ts';
import { watermarkedInputs } from '../../plan/query.ts';

/** The least of its streams' watermarks. */
export function watermarkOf(
  catalog: Catalog,
  relation: RelationPlan,
  ofInput: (id: string) => number | undefined,
): number {
  const marks = watermarkedInputs(catalog, relation).map(({ id }) => ofInput(id) ?? -Infinity);
  return marks.length > 0 ? Math.min(...marks) : -Infinity;
}
