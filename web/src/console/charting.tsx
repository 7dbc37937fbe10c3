import { type ReactNode, useMemo, useState } from 'react';
import type { Dashboard, Panel } from '../../../src/dashboards/model.ts';
import { namesOf } from '../../../src/dashboards/roles.ts';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { Boundary } from '../panels/boundary.tsx';
import { CaptionSlot } from '../panels/caption.tsx';
import { Chart } from './chart.tsx';
import { castIn, castingOf, chartOf, chartTypes, relationOfAnswer, typesFor } from './choice.ts';
import type { Answer } from './runner.ts';

const allRoles = Object.values(chartTypes).flatMap(({ roles }): string[] => roles);

/** A result's chart, and the menus that change it. The choices live in the URL. */
export function Charting({ answer }: { answer: Answer }): ReactNode {
  const { address, project } = usePage();
  const search = useStore(address, (state) => state);
  const dashboards = useStore(project, (state) => state.dashboards);
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  const relation = useMemo(() => ({ ...relationOfAnswer(answer), reads: [] }), [answer]);
  const { types, best } = useMemo(() => typesFor(relation), [relation]);
  const type = types.find((candidate) => candidate === search.get('chart')) ?? best;
  const castingText = type && JSON.stringify(castingOf(relation, type, (role) => search.get(role)));
  const panel = useMemo(
    () => type && castingText && grounded(chartOf(relation, type, JSON.parse(castingText)), dashboards),
    [relation, type, castingText, dashboards],
  );
  if (!type || !castingText || !panel)
    return <p className="vacant">A chart needs a column of numbers, or coordinates. Try count(*) with GROUP BY.</p>;

  const casting = JSON.parse(castingText);
  const chooseType = (chart: string): void =>
    address.change({ ...Object.fromEntries(allRoles.map((role) => [role, undefined])), chart }, true);
  return (
    <>
      <div className="chart-choices">
        <label>
          Type
          <select className="input small" value={type} onChange={({ target }) => chooseType(target.value)}>
            {types.map((option) => (
              <option key={option} value={option}>
                {chartTypes[option].title}
              </option>
            ))}
          </select>
        </label>
        {chartTypes[type].roles.map((role) => {
          const shown = castIn(panel, role).join(', ') || 'none';
          const usual = castIn(chartOf(relation, type) as Panel, role).join(', ') || 'none';
          const fitting = [...namesOf(relation.columns), 'none'].filter((column) =>
            chartOf(relation, type, { ...casting, [role]: column }),
          );
          // Several columns at once can only be the default.
          const options = [...new Set([...fitting, shown, ...(usual.includes(', ') ? [usual] : [])])];
          const choose = (column: string): void =>
            address.change({ chart: type, [role]: fitting.includes(column) ? column : undefined }, true);
          return (
            options.length > 1 && (
              <label key={role}>
                {role}
                <select className="input small" value={shown} onChange={({ target }) => choose(target.value)}>
                  {options.map((option) => (
                    <option key={option}>{option}</option>
                  ))}
                </select>
              </label>
            )
          );
        })}
        {panel.type === 'ranking' && answer.rows.length > (panel.limit ?? Infinity) && (
          <span className="muted">The top {panel.limit}</span>
        )}
        <div className="caption" ref={setSlot} />
      </div>
      <div className="chart-box" data-type={type}>
        <div className="content">
          <CaptionSlot value={slot}>
            <Boundary key={JSON.stringify(panel)}>
              <Chart {...{ panel, relation, answer }} />
            </Boundary>
          </CaptionSlot>
        </div>
      </div>
    </>
  );
}

/** A map takes its ground from the project's first, since the page may fetch only the tiles that dashboards name. */
function grounded(panel: Panel | undefined, dashboards: Dashboard[]): Panel | undefined {
  if (panel?.type !== 'map') return panel;
  const model = dashboards.flatMap(({ panels }) => panels).find((other) => other.type === 'map');
  return { ...panel, outlines: model?.outlines, streets: model?.streets ?? { ...panel.streets, url: '' } };
}
