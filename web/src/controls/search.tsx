import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { Icon } from '../icon.tsx';
import { useDraft } from './draft.ts';
import { type ChoiceProps, useOptions } from './options.ts';

const mostSuggestions = 10;

/** A combobox. Its text counts once it is entered, chosen, emptied or left. */
export function SearchBox({ control, state }: ChoiceProps): ReactNode {
  const listId = useId();
  const value = state.values[control.name] ?? '';
  const [draft, setDraft] = useDraft(value);
  const [open, setOpen] = useState(false);
  // Kept by its text, since the suggestions are live and may trade places.
  const [active, setActive] = useState<string>();
  const typed = draft === value ? '' : draft.trim().toLowerCase();
  const search = typed ? `"${typed.replaceAll('"', '*')}"` : undefined;
  const suggestions = useOptions({ control, state }, { search, limit: mostSuggestions }, open)
    .filter((option) => typed.split('*').every((part) => option.toLowerCase().includes(part)))
    .slice(0, mostSuggestions);
  const expanded = open && suggestions.length > 0;
  const at = expanded && active !== undefined ? suggestions.indexOf(active) : -1;

  const show = (shown: boolean): void => {
    setOpen(shown);
    setActive(undefined);
  };
  const commit = (text: string): void => {
    setDraft(text);
    state.setControls({ [control.name]: text });
    show(false);
  };
  const press = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') commit(suggestions[at] ?? draft.trim());
    else if (event.key === 'Escape') expanded ? show(false) : commit(value);
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      setOpen(true);
      setActive(suggestions.at(event.key === 'ArrowUp' ? Math.max(at, 0) - 1 : (at + 1) % suggestions.length));
    } else return;
    event.preventDefault();
  };
  return (
    <div className="combobox">
      <Icon name="search" />
      <input
        type="search"
        className="input"
        role="combobox"
        aria-label={control.label}
        aria-autocomplete="list"
        aria-expanded={expanded}
        aria-controls={listId}
        aria-activedescendant={at < 0 ? undefined : `${listId}-${at}`}
        placeholder={control.label}
        autoComplete="off"
        spellCheck={false}
        value={draft}
        onChange={({ target }) => {
          if (target.value === '') commit('');
          setDraft(target.value);
          show(true);
        }}
        onClick={() => show(true)}
        onBlur={() => (draft === value ? show(false) : commit(draft.trim()))}
        onKeyDown={press}
      />
      <div
        id={listId}
        className="floating menu"
        role="listbox"
        aria-label={control.label}
        hidden={!expanded}
        onMouseDown={(event) => event.preventDefault()}
      >
        {suggestions.map((option, place) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the input has the keys
          <div
            key={option}
            id={`${listId}-${place}`}
            role="option"
            tabIndex={-1}
            aria-selected={place === at}
            onClick={() => commit(option)}
          >
            {option}
          </div>
        ))}
      </div>
    </div>
  );
}
