import type { ReactNode } from 'react';
import type { MapPanel } from '../../../src/dashboards/model.ts';
import type { Feed } from '../live/feed.ts';
import { useStore } from '../live/hooks.ts';
import type { Ground } from './basemap.ts';
import { streetsTitle } from './buttons.tsx';
import { Legend } from './legend.tsx';
import { Listing } from './listing.tsx';
import type { Scene } from './scene.ts';

const sourceNames: Record<Ground['missing'][number], string> = {
  countries: 'The countries',
  outlines: 'The outlines',
  streets: 'Some street tiles',
};

/** All that is written about the marks and the ground. */
export function Notes({ panel, scene, feed }: { panel: MapPanel; scene: Scene; feed: Feed }): ReactNode {
  useStore(scene, (summary) => summary);
  const { countries, streets, missing } = useStore(scene.basemap, (ground) => ground);
  const { kind, count, leftOut } = scene.marks;
  const bare = scene.camera.settled && !countries && !streets && !panel.outlines;
  return (
    <>
      <div className="map-foot">
        <Legend panel={panel} scene={scene} />
        <div className="map-notes">
          {scene.outOfSight() && (
            <button type="button" onClick={() => scene.findMarks()}>
              Go to the {count === 1 ? kind.slice(0, -1) : kind}
            </button>
          )}
          {bare && panel.streets.url && (
            <button type="button" title={streetsTitle(panel)} onClick={() => scene.basemap.showStreets(true)}>
              Show streets
            </button>
          )}
          {missing.map((source) => (
            <p key={source} role="status" className="badge">
              {sourceNames[source]} could not be loaded
            </p>
          ))}
          {panel.order[0] === '-_id' && count + leftOut === panel.limit && (
            <p>The newest {panel.limit.toLocaleString()} rows</p>
          )}
          {leftOut > 0 && (
            <p title="Their place is NULL or off the globe.">
              {leftOut.toLocaleString()} {leftOut === 1 ? 'row has' : 'rows have'} no place
            </p>
          )}
          {countries && !streets && <p>Natural Earth</p>}
          {streets && <Credit text={panel.streets.attribution} />}
        </div>
      </div>
      <Listing panel={panel} marks={scene.marks} feed={feed} />
    </>
  );
}

/** OpenStreetMap's licence asks for the link. */
function Credit({ text }: { text: string }): ReactNode {
  if (!text.includes('OpenStreetMap')) return text && <p>{text}</p>;
  return (
    <p>
      <a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noreferrer">
        {text}
      </a>
    </p>
  );
}
