// The button that starts and stops a search, and how the search is going.
import type { JSX } from 'preact';
import { useShortcuts } from '../common/hooks';
import { LONGEST_SEARCH_MS } from './use-solver';
import type { Search, Solver } from './use-solver';
import { roughCount } from './wording';

export function SearchButton({ solver, label }: { solver: Solver; label: string }): JSX.Element {
  const isRunning = solver.search?.isRunning;
  const press = isRunning ? solver.stop : () => solver.start(LONGEST_SEARCH_MS);
  useShortcuts({ s: press });
  return (
    <button class={isRunning ? '' : 'primary'} title="Start or stop (s)" onClick={press}>
      {isRunning ? 'Stop solving' : label}
    </button>
  );
}

export function SearchProgress({ search }: { search?: Search }): JSX.Element | null {
  if (!search?.isRunning) return null;
  const { report, elapsed, ms } = search;
  return (
    <div class="search">
      <progress aria-label="Time spent" max={ms} value={elapsed} />
      <small>
        {report
          ? `${Math.round(elapsed / 1000)} of ${ms / 1000} s, ${roughCount(report.nodes)} nodes`
          : 'Waiting for a free engine…'}
      </small>
    </div>
  );
}
