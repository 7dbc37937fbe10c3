// A project's description as a graph.
import type { ProjectInfo, RelationInfo } from '../../../src/api.ts';

export interface Part {
  /** As it stands in the URL. */
  id: string;
  kind: 'source' | RelationInfo['kind'] | 'sink';
  /** A source has the name of what it feeds. */
  name: string;
  /** The ids of the parts that it reads. */
  reads: string[];
  relation?: RelationInfo;
  connector?: string;
  off?: string;
  error?: string;
}

export const partId = (kind: string, name: string): string => `${kind}:${name.toLowerCase()}`;

export const isOwn = (name: string): boolean => name.startsWith('freshet.');

/** Freshet's own streams are left out unless something reads them. */
export function partsOf({ relations, sinks }: ProjectInfo): Part[] {
  const idsOf = (names: string[]): string[] =>
    relations
      .filter((relation) => names.some((name) => name.toLowerCase() === relation.name.toLowerCase()))
      .map(({ kind, name }) => partId(kind, name));
  const parts = [
    ...relations.flatMap((relation): Part[] => {
      const { kind, name, reads, error, counts, connector, source } = relation;
      const part = { id: partId(kind, name), kind, name, relation, error, reads: idsOf(reads) };
      if (!counts) return [part];
      const id = partId('source', name);
      const feeding = { connector: connector?.name ?? 'http', off: connector?.off, error: source?.error };
      return [
        { id, kind: 'source', name, relation, reads: [], ...feeding },
        { ...part, reads: [id] },
      ];
    }),
    ...sinks.map(
      ({ from, ...sink }): Part => ({ ...sink, id: partId('sink', sink.name), kind: 'sink', reads: idsOf([from]) }),
    ),
  ];
  return parts.filter(({ id, name }) => !isOwn(name) || parts.some(({ reads }) => reads.includes(id)));
}

/** Each part after all that it reads, and as soon after as can be. */
export function inFlowOrder(parts: Part[]): { part: Part; depth: number }[] {
  const depths = new Map<string, number>();
  const ordered: { part: Part; depth: number }[] = [];
  const visit = (part: Part): void => {
    if (depths.has(part.id) || !part.reads.every((id) => depths.has(id))) return;
    const depth = Math.max(-1, ...part.reads.map((id) => depths.get(id) as number)) + 1;
    depths.set(part.id, depth);
    ordered.push({ part, depth });
    parts.filter(({ reads }) => reads.includes(part.id)).forEach(visit);
  };
  parts.forEach(visit);
  return ordered;
}
