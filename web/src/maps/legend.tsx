import type { ReactNode } from 'react';
import type { Field, MapPanel } from '../../../src/dashboards/model.ts';
import { formatTick } from '../format/numbers.ts';
import { usePage } from '../page.ts';
import type { Category } from './categories.ts';
import './legend.css';
import { radiusOf } from './scales.ts';
import type { Scene } from './scene.ts';
import { STOPS } from './shaders.ts';
import type { Tint } from './tint.ts';

/** What the colours and sizes stand for. */
export function Legend({ panel: { color }, scene }: { panel: MapPanel; scene: Scene }): ReactNode {
  const { marks, tint } = scene;
  if (marks.count === 0 || (!color && !marks.size)) return null;
  return (
    <div className="map-legend">
      {color && marks.categories && (
        <Swatches field={color} categories={marks.categories.list(marks.count)} tint={tint} />
      )}
      {color && <Ramp field={color} tint={tint} />}
      {marks.size && <Sizes field={marks.size} scene={scene} named={marks.size.name !== color?.name} />}
    </div>
  );
}

function Swatches({ field, categories, tint }: { field: Field; categories: Category[]; tint: Tint }): ReactNode {
  const { format } = usePage();
  return (
    <figure>
      <figcaption>{field.label}</figcaption>
      <ul className="map-swatches">
        {categories.map(({ value, color }) => (
          <li key={color}>
            <i style={{ background: `var(${tint.variables[color]})` }} />
            <span>{value === undefined ? 'Others' : format.label({ [field.name]: value }, [field])}</span>
          </li>
        ))}
      </ul>
    </figure>
  );
}

function Ramp({ field, tint: { variables, scale } }: { field: Field; tint: Tint }): ReactNode {
  if (!scale) return null;
  const [low, high] = scale.domain;
  const stops = variables.slice(0, STOPS).map((variable) => `var(${variable})`);
  const middle = low + (high - low) * 0.5 ** (1 / scale.power);
  // There is no half of a count, and whole ends read best without a fraction between them.
  const ticks = scale.domain.every(Number.isInteger) && !Number.isInteger(middle) ? [low, high] : [low, middle, high];
  return (
    <figure>
      <figcaption>{field.label}</figcaption>
      <div className="map-ramp" style={{ backgroundImage: `linear-gradient(to right, ${stops.join()})` }}>
        {ticks.map((value) => (
          <span key={value}>
            {value === low && scale.open[0] && '≤ '}
            {value === high && scale.open[1] && '≥ '}
            {tick(value, field)}
          </span>
        ))}
      </div>
    </figure>
  );
}

function Sizes({ field, scene, named }: { field: Field; scene: Scene; named: boolean }): ReactNode {
  const { kind, sizes } = scene.marks;
  const greatest = sizes?.[1] ?? 1;
  const lesser = Number((greatest / 4).toPrecision(1));
  return (
    <figure>
      <figcaption className={named ? undefined : 'visually-hidden'}>{field.label}</figcaption>
      <ul className="map-sizes">
        {(/INT(EGER)?$/.test(field.type) && lesser < 1 ? [greatest] : [lesser, greatest]).map((size) => {
          const height = 2 * radiusOf(kind, size / greatest, scene.radii());
          return (
            <li key={size}>
              <i data-kind={kind} style={{ height, width: kind === 'points' ? height : undefined }} />
              {tick(size, field)}
            </li>
          );
        })}
      </ul>
    </figure>
  );
}

function tick(value: number, { unit }: Field): string {
  return formatTick(Number(value.toPrecision(12)), unit);
}
