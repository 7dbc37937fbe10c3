import '@xyflow/react/dist/base.css';
import {
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  type Viewport,
} from '@xyflow/react';
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { useRem } from '../panels/presence.ts';
import { Card } from './card.tsx';
import { type Layout, layOut } from './layout.ts';
import { useScene } from './scene.ts';

type Line = Edge<{ path: string }>;

const nodeTypes = { part: PartNode };
const edgeTypes = { flow: FlowEdge };

/** Below this the cards cannot be read, so a wider graph is dragged into view. */
const leastFit = 0.65;

/** The parts from left to right. The wheel scrolls the page, as everywhere; a pinch zooms. */
export function Graph(): ReactNode {
  const { parts, choose } = useScene();
  const box = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  const rem = useRem();
  const [moved, setMoved] = useState<Viewport>();
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const outline = JSON.stringify(parts.map(({ id, kind, reads }) => ({ id, kind, reads })));
  const layout = useMemo(() => layOut(JSON.parse(outline), rem), [outline, rem]);
  const elements = useMemo(() => elementsOf(layout), [layout]);
  const margin = rem;
  const screen = innerHeight - 5 * rem;
  // A tall graph makes the page longer, and is not shrunk for its height.
  const mostFit = Math.min(Math.max((screen - 2 * margin) / layout.height, 1), 1.3);
  const zoom = Math.min(Math.max((width - 2 * margin) / layout.width, leastFit), mostFit);
  const height = Math.max(layout.height * zoom + 2 * margin, screen);
  const fitted = {
    zoom,
    x: Math.max((width - layout.width * zoom) / 2, margin),
    y: (height - layout.height * zoom) / 2,
  };
  return (
    <section ref={box} className="pipeline-graph" aria-label="Pipeline" style={{ height }}>
      {width > 0 && (
        <ReactFlow
          {...{ ...elements, nodeTypes, edgeTypes }}
          viewport={moved ?? fitted}
          onMove={(event, viewport) => event instanceof Event && setMoved(viewport)}
          onPaneClick={() => choose(undefined)}
          minZoom={0.25}
          zoomOnScroll={false}
          zoomOnDoubleClick={false}
          preventScrolling={false}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          deleteKeyCode={null}
          panActivationKeyCode={null}
        />
      )}
      {moved && (
        <button type="button" className="button small" onClick={() => setMoved(undefined)}>
          Fit
        </button>
      )}
    </section>
  );
}

function elementsOf({ boxes, lines }: Layout): { nodes: Node[]; edges: Line[] } {
  return {
    nodes: boxes.map(({ id, x, y, width, height }) => ({
      id,
      type: 'part',
      position: { x, y },
      width,
      height,
      data: {},
    })),
    edges: lines.map(({ source, target, path }) => ({
      ...{ id: JSON.stringify([source, target]), type: 'flow', source, target },
      data: { path },
    })),
  };
}

function PartNode({ id }: NodeProps): ReactNode {
  const part = useScene().parts.find((candidate) => candidate.id === id);
  return (
    <>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      {part && <Card part={part} />}
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </>
  );
}

function FlowEdge({ source, target, data }: EdgeProps<Line>): ReactNode {
  const { chosen } = useScene();
  return <path className="flow" d={data?.path} data-chosen={chosen === source || chosen === target} />;
}
