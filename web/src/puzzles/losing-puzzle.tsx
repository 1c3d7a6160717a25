// A Losing puzzle: the trainer, with hints in steps and a solution. The puzzle's file answers for the
// positions in it, and the server's solver for the rest.
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Knowledge, Verdict } from '../api/types';
import { MoveInput } from '../board/move-input';
import { fenFields, splitMove } from '../common/notation';
import { Failure } from '../common/widgets';
import { positionText, titleOf } from '../common/wording';
import { TrainingBoard, TrainingControls, stageText } from '../solve/trainer';
import { bareValue } from '../solve/use-solver';
import { useTraining } from '../solve/use-training';
import type { Training } from '../solve/use-training';
import { Caveats, solvingAddress } from '../solve/widgets';
import { lineTo, pathTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { nodesTo, numberedText } from '../tree/turns';
import { PuzzleLinks, ShownNote, markSolved, pieceText } from './collection';
import type { Puzzle } from './collection';
import { markShown, useKeptMoves, wasShown } from './effort';

// Where a position lies: on the solution, one move off it, or further.
type Place = 'solution' | 'also' | 'unsettled' | 'refuted' | 'beyond';

function placeIn(puzzle: Puzzle, tree: Tree, node: Node): Place {
  const { moves } = lineTo(tree, node);
  const ply = moves.findIndex((move, index) => move !== puzzle.moves[index]);
  if (ply < 0) return 'solution';
  if (ply < moves.length - 1 || ply % 2 === 1) return 'beyond';
  const lists = (turns?: string[][]): boolean => !!turns?.[ply / 2]?.includes(node.uci ?? '');
  return lists(puzzle.also) ? 'also' : lists(puzzle.unsettled) ? 'unsettled' : 'refuted';
}

function knowledgeOf(verdict: Verdict, node: Node, next?: string): Knowledge {
  const value = bareValue(verdict);
  const moves = node.position?.legal.filter(({ uci }) => uci === next) ?? [];
  return {
    ...value,
    moves: moves.map((move) => ({ ...move, ...value })),
    lacks_tables: false,
    has_repeats: false,
  };
}

function consultPuzzle(puzzle: Puzzle, tree: Tree, node: Node): Knowledge | undefined {
  const place = placeIn(puzzle, tree, node);
  // The file does not say whether such a move loses or draws, and neither does the page.
  if (place === 'refuted') return knowledgeOf('draw', node);
  if (place !== 'solution') return undefined;
  const ply = lineTo(tree, node).moves.length;
  return knowledgeOf(ply % 2 === 0 ? 'win' : 'loss', node, puzzle.moves[ply]);
}

const SHOWING_PAUSE_MS = 700;

interface LosingProgress extends Training {
  place: Place;
  nudge?: string; // the move whose piece has been hinted at
  hasSeenSolution: boolean;
  showSolution: () => void;
}

function useLosingProgress(puzzle: Puzzle, tree: Tree): LosingProgress {
  const training = useTraining(tree, {
    book: (node) => consultPuzzle(puzzle, tree, node),
    start: tree.root,
    trainee: fenFields(puzzle.fen).side,
  });
  const { node, stage, play, askHint, takeBack, restart } = training;
  const best = stage === 'own' ? training.solver.knowledge?.moves[0]?.uci : undefined;
  const [nudged, setNudged] = useState<Node>();
  const [showing, setShowing] = useState<object>(); // a new one for each press
  useKeptMoves(puzzle.id, pathTo(node));
  useLayoutEffect(() => {
    if (stage === 'won' && !wasShown(puzzle.id)) markSolved(puzzle.id);
    if (!best || !showing) return;
    const timer = setTimeout(() => void play(best), SHOWING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [node, stage, showing]);
  const endingShow = (step?: () => void): (() => void) | undefined =>
    step &&
    (() => {
      setShowing(undefined);
      step();
    });
  return {
    ...training,
    place: placeIn(puzzle, tree, node),
    nudge: nudged === node ? best : undefined,
    hasSeenSolution: wasShown(puzzle.id),
    askHint: askHint && (nudged === node ? askHint : () => setNudged(node)),
    takeBack: endingShow(takeBack),
    restart: endingShow(restart) ?? (showing && (() => setShowing(undefined))),
    showSolution: () => {
      restart?.();
      markShown(puzzle.id);
      setShowing({});
    },
  };
}

function ownText({ node, start, hint, nudge, position }: LosingProgress, puzzle: Puzzle): string {
  if (hint) return `Play ${position?.legal.find(({ uci }) => uci === hint)?.san}.`;
  if (nudge) return `Move ${pieceText(node.fen, splitMove(nudge).from)}.`;
  if (node !== start) return `${node.parent?.san} wins. The defence played ${node.san}.`;
  return `There is a win in ${Math.ceil(puzzle.moves.length / 2)} moves. Longer wins count too.`;
}

// A headline and what follows from it.
function puzzleText(progress: LosingProgress, puzzle: Puzzle): [string, string] {
  const { node, stage, place, position, hasSeenSolution } = progress;
  if (stage === 'own') return ['Your move.', ownText(progress, puzzle)];
  if (stage === 'won') {
    const ending = position ? `${positionText(position, false)}.` : '';
    return [hasSeenSolution ? 'That is a solution.' : 'Solved!', ending];
  }
  if (place === 'refuted') return [`${node.san} does not win.`, 'That is proved. Take it back.'];
  if (place !== 'also' || stage === 'defence') return stageText(progress);
  const defence = stage === 'unknown' ? 'No defence is ready yet.' : 'Finding the defence…';
  return [`${node.san} wins too.`, defence];
}

export function LosingPuzzle({ puzzle, tree }: { puzzle: Puzzle; tree: Tree }): JSX.Element {
  const progress = useLosingProgress(puzzle, tree);
  const { node, stage, nudge } = progress;
  return (
    <>
      <TrainingBoard training={progress} ringed={nudge && splitMove(nudge).from} />
      <div class="panel card stack">
        <h2>{titleOf(fenFields(puzzle.fen).side)} to play and win</h2>
        <TrainingControls training={progress} text={puzzleText(progress, puzzle)}>
          <button onClick={progress.showSolution}>Solution</button>
        </TrainingControls>
        {node.parent && <p>{numberedText({ variant: 'losing' }, nodesTo(node))}</p>}
        <ShownNote puzzle={puzzle} />
        <Caveats knowledge={progress.solver.knowledge} />
        <Failure text={progress.failure} />
        <MoveInput onMove={progress.play} />
        <PuzzleLinks
          puzzle={puzzle}
          study={solvingAddress(tree, node)}
          label={stage === 'spoiled' ? 'See why' : 'Explore the proof'}
        />
      </div>
    </>
  );
}
