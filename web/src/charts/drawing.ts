import type { Panel } from '../../../src/dashboards/model.ts';
import { formatNumber } from '../format/numbers.ts';
import type { Row } from '../live/connection.ts';
import { Store } from '../live/store.ts';
import type { Page } from '../page.ts';
import { clicked, isChosen, spanOf, type ViewProps } from '../panels/kind.ts';
import type { Figure, Legend } from './canvas/figure.ts';
import { type Pointed, Surface } from './canvas/surface.ts';
import type { Setting } from './data/setting.ts';
import type { Compose } from './figures/scene.ts';

/** Turns a feed's rows into a figure on a canvas, outside React. The parts around the canvas listen to its stores. */
export class Drawing<P extends Panel> {
  readonly figure = new Store<Figure | undefined>(undefined);
  readonly legend = new Store<Legend>({ keys: [], notes: [] });
  readonly pointed = new Store<Pointed | undefined>(undefined);
  readonly picked = new Store<ReadonlySet<string>>(new Set());
  props: ViewProps<P>;
  readonly #compose: Compose<P>;
  readonly #page: Page;
  #surface: Surface | undefined;
  #canvas: HTMLCanvasElement | undefined;
  #moment: Pick<Setting, 'now' | 'range' | 'relation'> | undefined;

  constructor(compose: Compose<P>, page: Page, props: ViewProps<P>) {
    this.#compose = compose;
    this.#page = page;
    this.props = props;
  }

  /** Returns a function that lets go of the canvas. */
  readonly attach = (canvas: HTMLCanvasElement): (() => void) => {
    const surface = new Surface(canvas, this.pointed);
    [this.#canvas, this.#surface] = [canvas, surface];
    const stops = [this.#page.theme.listen(surface.restyle), this.picked.listen(this.draw), () => surface.dispose()];
    return () => {
      for (const stop of stops) stop();
    };
  };

  readonly stress = (name: string | undefined): void => this.#surface?.stress(name);

  readonly draw = (): void => {
    if (!this.#surface || !this.#canvas) return;
    const { panel, feed, zoom } = this.props;
    const rows = feed.rows();
    const limit = feed.request?.limit;
    const newestFirst = 'x' in panel && [`-${panel.x.name}`, '-_id'].includes(feed.request?.order?.[0] ?? '');
    const cut = rows.length !== limit ? undefined : newestFirst ? 'oldest' : 'any';
    const figure = rows.length > 0 ? this.#figureOf(rows, cut) : undefined;
    const choose = (row: Row): void => this.props.setControls(clicked(panel, row, this.props.values));
    this.#surface.actions = { zoom, choose: Object.keys(panel.click).length > 0 ? choose : undefined };
    this.#surface.show(figure);
    this.#canvas.setAttribute('aria-label', figure?.description ?? 'A chart without rows.');
    this.figure.set(figure);

    const legend = { keys: [], notes: [], ...figure?.legend };
    if (cut && panel.limit === undefined) {
      legend.notes = [
        ...legend.notes,
        `Only the ${newestFirst ? 'newest' : 'first'} ${formatNumber(rows.length)} rows`,
      ];
    }
    if (JSON.stringify(legend) !== JSON.stringify(this.legend.get())) this.legend.set(legend);
  };

  #figureOf(rows: Row[], cut: Setting['cut']): Figure {
    const { panel, feed, values, relation, period } = this.props;
    const { format, palette } = this.#page;
    const { status, pending } = feed.get();
    // Time stands still for rows that are not current: the windows since then are unknown, not empty.
    if (!this.#moment || (status === 'live' && !pending)) {
      const asked = feed.request ? feed.request.range : period;
      const range = asked && { ...spanOf(asked, relation), column: asked.column, live: !asked.until };
      this.#moment = { relation, range, now: spanOf(undefined, relation).to };
    }
    const chosen = (row: Row): boolean => isChosen(panel, row, values);
    const choosing = Object.keys(panel.click).some((control) => values[control] !== undefined);
    return this.#compose(panel, rows, {
      ...this.#moment,
      ...{ format, palette, cut },
      summary: feed.request?.summary,
      shown: this.legend.get().keys.map(({ name }) => name),
      picked: this.picked.get(),
      isChosen: choosing && rows.some(chosen) ? chosen : undefined,
    });
  }
}
