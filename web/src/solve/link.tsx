// The way from the analysis board to the solver, with the verdict if there is one already.
import type { JSX } from 'preact';
import { call } from '../api/connection';
import { useAnswer } from '../common/hooks';
import { fenFields } from '../common/notation';
import { addressFor } from '../tree/load';
import { lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { needsSearch } from './knowledge';
import { verdictText } from './wording';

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
