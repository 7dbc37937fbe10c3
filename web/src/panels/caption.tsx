import { createContext, type ReactNode, useContext } from 'react';
import { createPortal } from 'react-dom';

export const CaptionSlot = createContext<HTMLElement | null>(null);

/** Puts a few words, or a small control, beside the title of the panel that it is rendered in. */
export function Caption({ children }: { children: ReactNode }): ReactNode {
  const slot = useContext(CaptionSlot);
  return slot && createPortal(children, slot);
}
