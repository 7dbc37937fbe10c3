import { createContext, useContext } from 'react';
import type { Address } from './address.ts';
import type { Palette } from './charts/palette.ts';
import type { Formatter } from './format/values.ts';
import type { Connection } from './live/connection.ts';
import type { ProjectState } from './live/project.ts';
import type { Store } from './live/store.ts';
import type { Theme } from './theme.ts';

/** What every part of the page shares. None of it changes with the data. */
export interface Page {
  connection: Connection;
  project: Store<ProjectState>;
  address: Address;
  theme: Theme;
  /** Gives a category one colour in all panels. */
  palette: Palette;
  /** Whether the tab can be seen. */
  visible: Store<boolean>;
  format: Formatter;
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  return useContext(PageContext) as Page;
}
