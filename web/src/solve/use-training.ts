// A proved win in progress: whose move it is, and whether the win still stands.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Color, Knowledge, Position } from '../api/types';
import { useAttempt, useLatest, useOnlyMove } from '../common/hooks';
import { fenFields } from '../common/notation';
import { playSound } from '../common/sound';
import { endOf } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { useCursor } from '../tree/use-cursor';
import { useSolver } from './use-solver';
import type { Book, Solver } from './use-solver';
import { winnerOf } from './wording';

const BRIEF_SEARCH_MS = 3000;
const DEFENCE_PAUSE_MS = 400;

export type Stage = 'asking' | 'solving' | 'unknown' | 'spoiled' | 'own' | 'defence' | 'won';

export interface Training {
  start: Node;
  node: Node;
  position?: Position;
  solver: Solver;
  trainee?: Color; // the side that the player has: the winner of the start, once that is known
  stage: Stage;
  hint?: string;
  failure?: string;
  play: (text: string) => Promise<boolean>;
  askHint?: () => void;
  takeBack?: () => void;
  restart?: () => void;
}

function stageOf({ knowledge, search }: Solver, mover: Color, trainee?: Color): Stage {
  if (!knowledge) return search ? 'solving' : 'asking';
  if (knowledge.verdict === 'unknown') return search && !search.isRunning ? 'unknown' : 'solving';
  if (!trainee || winnerOf(knowledge, mover) !== trainee) return 'spoiled';
  if (knowledge.moves.length === 0) return 'won';
  return mover === trainee ? 'own' : 'defence';
}

// The server lists the toughest defence first.
function defenceOf({ moves }: Knowledge, varies: boolean): string {
  return moves[varies ? Math.floor(Math.random() * moves.length) : 0]?.uci ?? '';
}

// Where the trainee last had a choice.
function lastChoice(node: Node, start: Node, trainee?: Color): Node {
  let step = node.parent ?? start;
  const isChoice = ({ position }: Node): boolean =>
    position?.side === trainee && position?.legal.length !== 1;
  while (step !== start && step.parent && !isChoice(step)) step = step.parent;
  return step;
}

export interface TrainingOptions {
  variesDefence?: boolean;
  book?: Book;
  // These two are for a training that is under way, and goes on at the end of the tree's main line.
  start?: Node;
  trainee?: Color;
}

export function useTraining(tree: Tree, options: TrainingOptions = {}): Training {
  const { variesDefence = false, book } = options;
  const [start] = useState(() => options.start ?? endOf(tree.root));
  const cursor = useCursor(tree, { isPatient: true });
  const { node, position, go } = cursor;
  const solver = useSolver(tree, node, book);
  const { knowledge } = solver;
  const mover = fenFields(node.fen).side;
  const winner = useRef(options.trainee);
  const trainee = (winner.current ??= knowledge && winnerOf(knowledge, mover));
  const stage = stageOf(solver, mover, trainee);
  const [hinted, setHinted] = useState<Node>();
  const [refusal, attempt, clearRefusal] = useAttempt();
  // At once, so that no defence is played in a position that has been left.
  useLayoutEffect(() => {
    clearRefusal();
    if (stage === 'solving' && !solver.search) solver.start(BRIEF_SEARCH_MS);
    if (stage === 'won') playSound('end');
    if (stage !== 'defence' || !knowledge) return;
    const defend = (): unknown => cursor.play(defenceOf(knowledge, variesDefence));
    const timer = setTimeout(defend, DEFENCE_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [node, stage, knowledge?.moves]);
  const isOwnTurn = useLatest(mover === trainee);
  const play = (text: string): Promise<boolean> =>
    isOwnTurn.current
      ? cursor.play(text)
      : attempt(() => Promise.reject(new Error('It is not your turn.')));
  useOnlyMove(stage === 'own' ? position : undefined, play);
  const hasBegun = node !== start || cursor.isWaiting;
  const isOwnMoveOnItsWay = cursor.isWaiting && mover === trainee;
  return {
    ...{ start, node, position, solver, trainee, stage, play },
    hint: stage === 'own' && hinted === node ? knowledge?.moves[0]?.uci : undefined,
    failure: refusal || (cursor.failure ?? solver.failure),
    askHint: stage === 'own' ? () => setHinted(node) : undefined,
    takeBack: hasBegun
      ? () => go(isOwnMoveOnItsWay ? node : lastChoice(node, start, trainee))
      : undefined,
    restart: hasBegun ? () => go(start) : undefined,
  };
}
