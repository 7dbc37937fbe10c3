import { createContext, useContext } from 'react';
import type { Formatter } from './format/values.ts';
import type { Connection } from './live/connection.ts';
import type { ProjectState } from './live/project.ts';
import type { Store } from './live/store.ts';

/** What every panel shares. None of it changes with the data. */
export interface Page {
  connection: Connection;
  project: Store<ProjectState>;
  format: Formatter;
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
  return useContext(PageContext) as Page;
}
