import { useState } from 'react';

/** What is being typed. It starts again from `value` whenever that changes, as on Back. */
export function useDraft(value: string): [string, (text: string) => void] {
  const [draft, setDraft] = useState({ of: value, text: value });
  if (draft.of !== value) setDraft({ of: value, text: value });
  return [draft.text, (text) => setDraft({ of: value, text })];
}
