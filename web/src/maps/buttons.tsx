import type { ReactNode } from 'react';
import type { MapPanel } from '../../../src/dashboards/model.ts';
import { useStore } from '../live/hooks.ts';
import type { Scene } from './scene.ts';

/** Says where a click would send requests. */
export function streetsTitle({ streets }: MapPanel): string {
  return `Street map, from ${new URL(streets.url).host}`;
}

export function Buttons({ panel, scene }: { panel: MapPanel; scene: Scene }): ReactNode {
  const { basemap, camera } = scene;
  const streets = useStore(basemap, (ground) => ground.streets);
  return (
    <div className="map-buttons">
      <div>
        <Button label="Zoom in" path="M8 3.5v9M3.5 8h9" onClick={() => camera.zoomBy(1)} />
        <Button label="Zoom out" path="M3.5 8h9" onClick={() => camera.zoomBy(-1)} />
        <Button label="Fit the map" path="M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3" onClick={() => scene.fit()} />
      </div>
      {panel.streets.url && (
        <div>
          <Button
            label="Street map"
            title={streetsTitle(panel)}
            path="M2.5 4.5l3.5-1.5 4 1.5 3.5-1.5v8.5l-3.5 1.5-4-1.5-3.5 1.5zM6 3v8.5M10 4.5V13"
            pressed={streets}
            onClick={() => basemap.showStreets(!streets)}
          />
        </div>
      )}
    </div>
  );
}

function Button(props: { label: string; title?: string; path: string; pressed?: boolean; onClick(): void }): ReactNode {
  const { label, title = label, path, pressed, onClick } = props;
  return (
    <button type="button" aria-label={label} title={title} aria-pressed={pressed} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={path} />
      </svg>
    </button>
  );
}
