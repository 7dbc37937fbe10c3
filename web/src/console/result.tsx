import type { ReactNode } from 'react';
import type { Position } from '../../../src/error.ts';
import { formatNumber } from '../format/numbers.ts';
import { Icon } from '../icon.tsx';
import { useStore } from '../live/hooks.ts';
import { usePage } from '../page.ts';
import { Failed } from '../panels/boundary.tsx';
import { downloadCsv } from '../panels/download.ts';
import { ResultTable } from '../panels/table.tsx';
import { Charting } from './charting.tsx';
import { type Outcome, type Runner, rowLimits } from './runner.ts';

interface ResultProps {
  runner: Runner;
  /** The editor's present text. */
  sql: string;
  goTo(position: Position): void;
}

/** What the last query gave: its rows as a table or a chart, or its mistake. */
export function Result({ runner, sql, goTo }: ResultProps): ReactNode {
  const { address } = usePage();
  const { running, outcome } = useStore(runner, (runs) => runs);
  const charted = useStore(address, (search) => search.has('chart'));
  const answer = outcome?.kind === 'answer' ? outcome.answer : undefined;
  const position = outcome?.kind === 'mistake' && outcome.sql === sql ? outcome.mistake.position : undefined;
  return (
    <section className="card result" aria-label="Result" aria-busy={running}>
      <header>
        <p role="status">{running ? 'Running…' : outcome ? summaryOf(outcome) : 'Result'}</p>
        {position && !running && (
          <button type="button" className="button small quiet" onClick={() => goTo(position)}>
            Line {position.line}, column {position.column}
          </button>
        )}
        {answer?.truncated && answer.rows.length === rowLimits.usual && outcome && (
          <button type="button" className="button small" onClick={() => runner.run(outcome.sql, rowLimits.most)}>
            Load up to {rowLimits.most.toLocaleString()}
          </button>
        )}
        {answer && outcome?.sql !== sql && !running && <span className="muted">The SQL has changed since.</span>}
        {answer && (
          <div className="result-actions">
            <fieldset className="switch" aria-label="Show as">
              <button type="button" aria-pressed={!charted} onClick={() => address.change({ chart: undefined }, true)}>
                Table
              </button>
              <button
                type="button"
                aria-pressed={charted}
                onClick={() => charted || address.change({ chart: 'auto' }, true)}
              >
                Chart
              </button>
            </fieldset>
            <button
              type="button"
              className="button small"
              aria-label="Download as CSV"
              onClick={() => downloadCsv('result', answer.columns, answer.rows)}
            >
              <Icon name="download" /> CSV
            </button>
          </div>
        )}
      </header>
      <div className="result-body">
        {outcome ? (
          <Body {...{ outcome, charted }} />
        ) : (
          !running && <p className="vacant">Run a query to see its rows.</p>
        )}
      </div>
    </section>
  );
}

function Body({ outcome, charted }: { outcome: Outcome; charted: boolean }): ReactNode {
  if (outcome.kind === 'cancelled') return null;
  if (outcome.kind === 'mistake') return <Failed failure={outcome.mistake} />;
  const { answer, number } = outcome;
  if (answer.rows.length === 0 && charted) return <p className="vacant">There are no rows to chart.</p>;
  if (charted) return <Charting key={number} answer={answer} />;
  return <ResultTable key={number} label="Rows" columns={answer.columns} rows={answer.rows} />;
}

function summaryOf(outcome: Outcome): string {
  const time = formatNumber(Math.round(outcome.ms), 'milliseconds');
  if (outcome.kind === 'cancelled') return `Cancelled after ${time}`;
  if (outcome.kind === 'mistake') return 'The query failed';
  const { rows, truncated } = outcome.answer;
  const count = `${rows.length.toLocaleString()} ${rows.length === 1 ? 'row' : 'rows'}`;
  return `${truncated ? `The first ${count}` : count} in ${time}`;
}
