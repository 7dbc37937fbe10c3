import { GPUInitializationError } from 'maplibre-gl';
import { memo, type ReactNode, useEffect, useEffectEvent, useId, useRef, useState } from 'react';
import type { MapPanel } from '../../../src/dashboards/model.ts';
import { usePage } from '../page.ts';
import type { ViewProps } from '../panels/kind.ts';
import { Buttons } from './buttons.tsx';
import { Details } from './details.tsx';
import './map.css';
import { Notes } from './notes.tsx';
import { Scene } from './scene.ts';

/** Without the relation, whose counts change with each poll. */
type Props = Pick<ViewProps<MapPanel>, 'panel' | 'feed' | 'values' | 'setControls'>;

/** The dashboards are fetched again after each edit and each reconnect. Only a change to this panel makes a new map. */
export function MapView({ panel, feed, values, setControls }: Props): ReactNode {
  return <Mounted key={JSON.stringify(panel)} {...{ panel, feed, values, setControls }} />;
}

const Mounted = memo(function Mounted({ feed, values, setControls, ...props }: Props): ReactNode {
  const page = usePage();
  const [panel] = useState(props.panel);
  const container = useRef<HTMLDivElement>(null);
  const [scene, setScene] = useState<Scene | 'no WebGL'>();
  const keysId = useId();
  const set = useEffectEvent(setControls);
  useEffect(() => {
    try {
      const made = new Scene(container.current as HTMLElement, panel, feed, page, (changes) => set(changes));
      made.basemap.map.getCanvas().setAttribute('aria-describedby', keysId);
      setScene(made);
      return () => made.remove();
    } catch (error) {
      if (!(error instanceof GPUInitializationError)) throw error;
      setScene('no WebGL');
    }
  }, [panel, feed, page, keysId]);
  useEffect(() => {
    if (scene instanceof Scene) scene.setValues(values);
  }, [scene, values]);

  if (scene === 'no WebGL') {
    return (
      <p className="map-absent">
        A map needs WebGL 2, which this browser lacks or has turned off. Turn on graphics acceleration, or try another
        browser.
      </p>
    );
  }
  const action = panel.pick ? 'picks the place' : Object.keys(panel.click).length > 0 && 'chooses the mark';
  return (
    <div className="map" data-pick={panel.pick && true}>
      <div ref={container} className="map-canvas" />
      <p id={keysId} className="map-keys">
        Arrow keys move, + and − zoom{action && `, and Enter ${action} at the cross`}.
      </p>
      {scene && (
        <>
          <Buttons panel={panel} scene={scene} />
          <Notes panel={panel} scene={scene} feed={feed} />
          <Details panel={panel} pointer={scene.pointer} />
        </>
      )}
    </div>
  );
});
