import { type ReactNode, useMemo } from 'react';
import type { RelationInfo } from '../../../src/api.ts';
import { sortRows } from '../../../src/client/rows.ts';
import type { Panel } from '../../../src/dashboards/model.ts';
import { Feed } from '../live/feed.ts';
import { useKind } from '../panels/registry.ts';
import type { Answer } from './runner.ts';

const noControls = { values: {}, setControls() {}, refine() {} };

/** A dashboard's panel, drawn from a result in place of a subscription. */
export function Chart({
  panel,
  relation,
  answer,
}: {
  panel: Panel;
  relation: RelationInfo;
  answer: Answer;
}): ReactNode {
  const kind = useKind(panel.type);
  const { columns, rows } = answer;
  const feed = useMemo(() => Feed.of(columns, sortRows(rows, columns, panel.order)), [columns, rows, panel]);
  return kind && <kind.View {...{ panel, feed, relation }} {...noControls} />;
}
