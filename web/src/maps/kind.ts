import type { Kinds } from '../panels/kind.ts';
import { shownFields } from './fields.ts';
import { MapView } from './view.tsx';

export const kinds: Kinds = {
  map: {
    // An order matters only to a limit. With neither, the server sends just what has changed.
    ask: (panel) => ({
      columns: shownFields(panel).map(({ name }) => name),
      ...(panel.limit !== undefined && { order: panel.order, limit: panel.limit }),
    }),
    View: MapView,
    backdrop: true,
  },
};
