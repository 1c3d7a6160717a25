// The solver's controls that several pages show: its button, progress, caveats and link.
import type { JSX } from 'preact';
import { call } from '../api/connection';
import type { Knowledge } from '../api/types';
import { useAnswer, useShortcuts } from '../common/hooks';
import { fenFields } from '../common/notation';
import { addressFor } from '../tree/load';
import { lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { LONGEST_SEARCH_MS, needsSearch } from './use-solver';
import type { Search, Solver } from './use-solver';
import { roughCount, verdictText } from './wording';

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

// What the values leave out.
export function Caveats({ knowledge }: { knowledge?: Knowledge }): JSX.Element {
  return (
    <>
      {knowledge?.has_repeats && (
        <small>A position has occurred twice. Proofs and tables ignore that a third draws.</small>
      )}
      {knowledge?.lacks_tables && (
        <small>
          Endgame tables would value every move here. To get them, run{' '}
          <code>tremolo tables build</code> on the server, which takes a few minutes, and start the
          site again.
        </small>
      )}
    </>
  );
}

// Opens the Solve page, which begins a search at once if there is need of one.
export const solvingAddress = (tree: Tree, node: Node): string =>
  `${addressFor('/solve', tree, node)}&start=1`;

export function SolverLink({ tree, node }: { tree: Tree; node: Node }): JSX.Element {
  const { value } = useAnswer(() => call('look_up', lineTo(tree, node)), [node]);
  const isSettled = value && !needsSearch(value) && value.moves.length > 0;
  const invitation = value?.table ? 'see the table values' : 'explore the proof';
  return (
    <a class="button" href={solvingAddress(tree, node)}>
      {isSettled
        ? `${verdictText(value, fenFields(node.fen).side)}: ${invitation}`
        : 'Solve this position'}
    </a>
  );
}
