// The board's Solve panel: it walks through proofs and tables, and solves what they leave open.
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { variantNamed } from '../api/session';
import type { Knowledge } from '../api/types';
import { fenFields } from '../common/notation';
import { Failure } from '../common/widgets';
import { positionText } from '../common/wording';
import { addressFor } from '../tree/load';
import type { Node, Tree } from '../tree/tree';
import { playAll } from '../tree/tree-view';
import type { Cursor } from '../tree/use-cursor';
import { TablesOffer } from './tables';
import { ValueTable } from './value-table';
import { Openings, showOpenings } from './openings';
import { needsSearch } from './use-solver';
import type { Search, Solver } from './use-solver';
import { Caveats, SearchButton, SearchLine, SearchProgress } from './widgets';
import { groundsText, verdictText, winnerOf } from './wording';

interface Shown {
  node: Node;
  knowledge: Knowledge;
}

// The last answer stays until the next has come, so that the panel does not jump.
function useShown(node: Node, knowledge?: Knowledge): Shown | undefined {
  const shown = useRef<Shown>();
  if (knowledge && node.position) shown.current = { node, knowledge };
  return shown.current;
}

// After a search that has left the position open.
function searchedText(knowledge: Knowledge, { report, isStopped }: Search): string {
  const work = `${report?.nodes.toLocaleString()} nodes`;
  if (isStopped) return report ? `Stopped after ${work}.` : 'Stopped.';
  if (!report) return groundsText(knowledge);
  return knowledge.verdict === 'unknown'
    ? `Nothing was proved in ${work}. Try a move at a time.`
    : `Whether the repetition changes that was not settled in ${work}.`;
}

function summaryOf({ node, knowledge }: Shown, search?: Search): [string, string] {
  const turn = node.position ? positionText(node.position, false) : '';
  if (knowledge.moves.length === 0) return [turn, 'The game is over.'];
  if (search?.isRunning) return ['Solving…', `${turn}.`];
  const grounds =
    search && needsSearch(knowledge) ? searchedText(knowledge, search) : groundsText(knowledge);
  return [verdictText(knowledge, fenFields(node.fen).side), `${turn}. ${grounds}`];
}

interface Props {
  tree: Tree;
  cursor: Cursor;
  solver: Solver;
  onPoint: (uci?: string) => void;
}

function Summary({ tree, shown, solver }: Props & { shown: Shown }): JSX.Element {
  const { node, knowledge } = shown;
  const [verdict, grounds] = summaryOf(shown, solver.search);
  const canTrain = knowledge.moves.length > 0 && winnerOf(knowledge, fenFields(node.fen).side);
  return (
    <>
      <div class="verdict" role="status">
        <h2>{verdict}</h2>
        <small>{grounds}</small>
      </div>
      {needsSearch(knowledge) && <SearchButton solver={solver} label="Solve this position" />}
      {canTrain && (
        <div class="actions">
          <a class="button" href={addressFor('/solve/train', tree, node)}>
            Train this win
          </a>
          <a class="button" href={`${addressFor('/drill', tree, node)}&proof=1`}>
            Drill this proof
          </a>
        </div>
      )}
      <SearchProgress search={solver.search} />
      <SearchLine search={solver.search} />
    </>
  );
}

// The move that the proofs or tables recommend, or the only one.
export function bestMove(knowledge?: Knowledge): string | undefined {
  const isOpen = knowledge?.verdict === 'unknown' && knowledge.moves.length !== 1;
  return isOpen ? undefined : knowledge?.moves[0]?.uci;
}

export function SolvePanel(props: Props): JSX.Element {
  const { tree, cursor, solver, onPoint } = props;
  const { node } = cursor;
  const shown = useShown(node, solver.knowledge);
  const isStart = node.fen === variantNamed(tree.variant).start;
  const isOpen = shown?.knowledge.verdict === 'unknown';
  return (
    <>
      {shown && <Summary {...props} shown={shown} />}
      {isStart && <button onClick={showOpenings}>Train a proved opening ↓</button>}
      <Failure text={solver.failure} />
      <Caveats knowledge={shown?.knowledge} />
      {shown && (
        <ValueTable
          knowledge={shown.knowledge}
          standings={isOpen ? solver.search?.report?.standings : undefined}
          onChoose={(uci) => shown.node === node && void cursor.play(uci)}
          onPoint={(uci) => shown.node === node && onPoint(uci)}
        />
      )}
      {shown && !shown.knowledge.lacks_tables && <TablesOffer areLacking={false} />}
      <small>
        <a href="/proofs">All proofs</a>
        {!isStart && ' · '}
        {!isStart && <a href={`/solve?variant=${tree.variant}`}>Proved openings</a>}
      </small>
      {isStart && <Openings onExplore={(moves) => void playAll(cursor, moves)} />}
    </>
  );
}
