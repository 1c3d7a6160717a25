// The way from the analysis board to the solver, with the verdict if there is one already.
import type { JSX } from 'preact';
import { addressFor } from '../analysis/load';
import { lineTo } from '../analysis/tree';
import type { Node, Tree } from '../analysis/tree';
import { call } from '../api/connection';
import { useAnswer } from '../common/hooks';
import { fenFields } from '../common/notation';
import { verdictText } from './wording';

export function SolverLink({ tree, node }: { tree: Tree; node: Node }): JSX.Element {
  const { value } = useAnswer(() => call('look_up', lineTo(tree, node)), [node]);
  const isSettled = value && value.verdict !== 'unknown' && value.moves.length > 0;
  const invitation = value?.table ? 'see the table values' : 'explore the proof';
  return (
    <a class="button" href={`${addressFor('/solve', tree, node)}&start=1`}>
      {isSettled
        ? `${verdictText(value, fenFields(node.fen).side)}: ${invitation}`
        : 'Solve this position'}
    </a>
  );
}
