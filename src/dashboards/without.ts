import { layOut } from './grid.ts';
import type { Control, Dashboard } from './model.ts';

/** Leaves out what shows a hidden relation, and closes the gaps. A dashboard that loses all its panels goes too. */
export function withoutRelations(dashboards: Dashboard[], hidden: (name: string) => boolean): Dashboard[] {
  return dashboards.flatMap((dashboard) => {
    const controls = dashboard.controls.map((control): Control => {
      const options = 'options' in control ? control.options : undefined;
      // Its value may still come from a click, from the URL or from its default.
      return options && 'from' in options && hidden(options.from) ? asValue(control) : control;
    });
    const kept = dashboard.panels.filter(({ from }) => !hidden(from));
    if (kept.length === dashboard.panels.length) return { ...dashboard, controls };
    const panels = layOut(kept.map((panel) => ({ panel, height: panel.height })));
    return panels.length > 0 ? { ...dashboard, controls, panels } : [];
  });
}

function asValue({ name, label, ...control }: Control): Control {
  return { type: 'value', name, label, default: 'default' in control ? control.default : undefined };
}
