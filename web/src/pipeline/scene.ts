import { createContext, useContext } from 'react';
import type { Part } from './parts.ts';
import type { Samples } from './samples.ts';

/** What the cards, the lines and the details show. */
export interface Scene {
  parts: Part[];
  samples: Samples;
  /** The id of the part whose details are open. */
  chosen: string | undefined;
  choose(id: string | undefined): void;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export const useScene = (): Scene => useContext(SceneContext) as Scene;
