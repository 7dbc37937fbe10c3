import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import './console.css';
import { fitsInLink } from './link.ts';
import { Relations } from './relations.tsx';
import { Result } from './result.tsx';
import { Workbench } from './workbench.ts';

export default function ConsolePage(): ReactNode {
  const { address, project } = usePage();
  const [bench, setBench] = useState<Workbench>();
  useEffect(() => {
    const opened = new Workbench({ address, project });
    setBench(opened);
    return () => opened.close();
  }, [address, project]);
  return bench && <Console bench={bench} />;
}

function Console({ bench }: { bench: Workbench }): ReactNode {
  const { editor, runner } = bench;
  const sql = useStore(editor, (text) => text);
  const running = useStore(runner, (runs) => runs.running);
  const mount = useCallback((box: HTMLElement | null) => box?.append(editor.element), [editor]);
  const cancel = (): void => {
    runner.cancel();
    editor.focus();
  };
  return (
    <div className="console">
      <section className="card query" aria-label="Query">
        <div className="query-editor" ref={mount} />
        <footer>
          <button type="button" className="button primary" disabled={!sql.trim()} onClick={() => bench.run()}>
            Run
          </button>
          {running && (
            <button type="button" className="button" onClick={cancel}>
              Cancel
            </button>
          )}
          {!fitsInLink(sql) && <span className="warning">Too long to be kept in the link</span>}
          <p className="query-keys muted">
            <kbd>{/Mac|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl'} Enter</kbd> runs <kbd>Ctrl Space</kbd> completes
          </p>
        </footer>
      </section>
      <Result {...{ runner, sql }} goTo={(position) => editor.select(position)} />
      <Relations show={(relation) => bench.show(relation)} insert={(text) => editor.insert(text)} />
    </div>
  );
}
