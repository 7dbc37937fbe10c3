// Where the cards and the lines between them go, in pixels.
import dagre, { type Point } from '@dagrejs/dagre';
import type { Part } from './parts.ts';

export type Outline = Pick<Part, 'id' | 'kind' | 'reads'>;

interface Box extends Point {
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  height: number;
  boxes: (Box & { id: string })[];
  lines: { source: string; target: string; path: string }[];
}

/** In rem. They do not depend on what a card says, so that an update moves nothing. */
function sizeOf(kind: Part['kind']): [width: number, height: number] {
  if (kind === 'source') return [3.5, 1.625];
  return [11, kind === 'query' ? 2.75 : 4.625];
}

export function layOut(parts: Outline[], rem: number): Layout {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 0.875 * rem, edgesep: 0.5 * rem, ranksep: 2 * rem });
  for (const { id, kind, reads } of parts) {
    const [width, height] = sizeOf(kind);
    graph.setNode(id, { width: width * rem, height: height * rem });
    for (const source of reads) graph.setEdge(source, id, {});
  }
  dagre.layout(graph);
  const boxOf = (id: string): Box => {
    const { x, y, width, height } = graph.node(id) as Box;
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const lines = graph.edges().map(({ v: source, w: target }) => {
    const [from, to] = [boxOf(source), boxOf(target)];
    // The points alternate between the gaps and the columns. A line crosses a column level, and turns in the gaps.
    const crossings = (graph.edge(source, target).points as Point[]).slice(1, -1).filter((_, index) => index % 2 === 1);
    const half = (sizeOf('view')[0] * rem) / 2;
    const points = [
      { x: from.x + from.width, y: from.y + from.height / 2 },
      ...crossings.flatMap(({ x, y }) => [-half, half].map((offset) => ({ x: x + offset, y }))),
      { x: to.x, y: to.y + to.height / 2 },
    ];
    return { source, target, path: pathThrough(points) };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, lines, boxes: parts.map(({ id }) => ({ id, ...boxOf(id) })) };
}

function pathThrough(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const before = points[index - 1];
    if (!before) return `M${x},${y}`;
    const middle = (before.x + x) / 2;
    return `C${middle},${before.y} ${middle},${y} ${x},${y}`;
  });
  return steps.join('');
}
