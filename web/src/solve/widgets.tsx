// The solver's controls that several pages show: its button, progress, caveats and address.
import type { JSX } from 'preact';
import type { Knowledge, MainLine } from '../api/types';
import { useShortcuts } from '../common/hooks';
import { titleOf } from '../common/wording';
import { addressFor } from '../tree/load';
import type { Node, Tree } from '../tree/tree';
import { TablesOffer } from './tables';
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

function stepText({ san, moves }: MainLine, index: number): string {
  const { refuted = 0, defences = 0 } = moves[index] ?? {};
  return `${san[index]}${defences > 1 ? `\u00a0(${refuted}/${defences})` : ''}`;
}

// Where a search stands, while it runs and after it has left the position open.
export function SearchLine({ search }: { search?: Search }): JSX.Element | null {
  const line = search?.report?.main_line;
  if (!line) return null;
  return (
    <div class="main-line">
      <small>
        Main line if {titleOf(line.attacker)} is to win, with the defences refuted so far. Work
        left: {roughCount(line.work)}
      </small>
      <p>{line.moves.map((_, index) => stepText(line, index)).join(' ')}</p>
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
      {knowledge?.lacks_tables && <TablesOffer areLacking />}
    </>
  );
}

// Opens the board's Solve panel, which begins a search at once if there is need of one.
export const solvingAddress = (tree: Tree, node: Node): string =>
  `${addressFor('/solve', tree, node)}&start=1`;
