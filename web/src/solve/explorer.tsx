// Walks through proofs and tables, and solves what they leave open.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import type { Knowledge, SolverReport } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { fenFields, opposite } from '../common/notation';
import { addressOf, queryValue, useKeptAddress } from '../common/router';
import { Failure } from '../common/widgets';
import { positionText } from '../common/wording';
import { addressFor } from '../tree/load';
import type { Node, Tree } from '../tree/tree';
import { TreeStepper, TreeView } from '../tree/tree-view';
import { useCursor } from '../tree/use-cursor';
import type { Cursor } from '../tree/use-cursor';
import { MoveTable } from './move-table';
import { showOpenings } from './openings';
import { LONGEST_SEARCH_MS, needsSearch, useSolver } from './use-solver';
import type { Search, Solver } from './use-solver';
import { Caveats, SearchButton, SearchProgress } from './widgets';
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

// The analysis board's link asks for a search at once.
function useFirstSearch({ knowledge, start }: Solver): void {
  const isWanted = useRef(!!queryValue('start'));
  useEffect(() => {
    if (isWanted.current && knowledge && needsSearch(knowledge)) start(LONGEST_SEARCH_MS);
    if (knowledge) isWanted.current = false;
  }, [knowledge]);
}

function failureText({ verdict }: Knowledge, { nodes }: SolverReport): string {
  const work = `${nodes.toLocaleString()} nodes`;
  return verdict === 'unknown'
    ? `Nothing was proved in ${work}. Try a move at a time.`
    : `Whether the repetition changes that was not settled in ${work}.`;
}

function summaryOf({ node, knowledge }: Shown, search?: Search): [string, string] {
  const turn = node.position ? positionText(node.position, false) : '';
  if (knowledge.moves.length === 0) return [turn, 'The game is over.'];
  if (search?.isRunning) return ['Solving…', `${turn}.`];
  const grounds =
    search?.report && needsSearch(knowledge)
      ? failureText(knowledge, search.report)
      : groundsText(knowledge);
  return [verdictText(knowledge, fenFields(node.fen).side), `${turn}. ${grounds}`];
}

function Summary(props: { tree: Tree; shown: Shown; solver: Solver }): JSX.Element {
  const { tree, shown, solver } = props;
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
        <a class="button" href={addressFor('/solve/train', tree, node)}>
          Train this win
        </a>
      )}
      {node.fen === variantNamed(tree.variant).start && !solver.search && (
        <button onClick={showOpenings}>Train a proved opening ↓</button>
      )}
      <SearchProgress search={solver.search} />
    </>
  );
}

interface StepsProps {
  tree: Tree;
  cursor: Cursor;
  best?: string;
  onFlip: () => void;
}

function Steps({ tree, cursor, best, onFlip }: StepsProps): JSX.Element {
  const { root, variant } = tree;
  const { node, go, play } = cursor;
  return (
    <>
      <TreeStepper root={root} cursor={cursor} onward={best} onFlip={onFlip} />
      {root.children[0] && <TreeView root={root} current={node} isSeries={false} onChoose={go} />}
      <MoveInput onMove={play} />
      <small>
        <a href={addressFor('/analysis', tree, node)}>Open in analysis</a> ·{' '}
        <a href={addressOf('/editor', { variant, fen: node.fen })}>Edit this position</a>
      </small>
    </>
  );
}

export function Explorer({ tree }: { tree: Tree }): JSX.Element {
  const cursor = useCursor(tree);
  const { node, position, play } = cursor;
  const solver = useSolver(tree, node);
  const { knowledge, search } = solver;
  const shown = useShown(node, knowledge);
  const [bottom, setBottom] = useState(fenFields(tree.root.fen).side);
  const [pointed, setPointed] = useState<{ node: Node; uci?: string }>();
  useKeptAddress(addressFor('/solve', tree, node));
  useFirstSearch(solver);
  const isOpen = shown?.knowledge.verdict === 'unknown';
  const best = isOpen && position?.legal.length !== 1 ? undefined : knowledge?.moves[0]?.uci;
  const arrow = (pointed?.node === node && pointed.uci) || best;
  return (
    <>
      <Board
        fen={node.fen}
        position={position}
        orientation={bottom}
        player={fenFields(node.fen).side}
        lastMove={node.uci}
        arrows={numberedArrows(arrow ? [arrow] : [], arrow === best ? 'engine' : 'draft')}
        onMove={play}
      />
      <div class="panel card stack">
        {shown && <Summary tree={tree} shown={shown} solver={solver} />}
        <Failure text={cursor.failure ?? solver.failure} />
        {shown && (
          <MoveTable
            knowledge={shown.knowledge}
            standings={isOpen ? search?.report?.standings : undefined}
            onChoose={(uci) => shown.node === node && void play(uci)}
            onPoint={(uci) => setPointed({ node: shown.node, uci })}
          />
        )}
        <Caveats knowledge={shown?.knowledge} />
        <Steps tree={tree} cursor={cursor} best={best} onFlip={() => setBottom(opposite(bottom))} />
      </div>
    </>
  );
}
