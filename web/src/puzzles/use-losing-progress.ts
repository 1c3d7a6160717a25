// A Losing puzzle in progress: the trainer, with the puzzle's own line, hints in steps and a solution.
import { useEffect, useState } from 'preact/hooks';
import { useTraining } from '../solve/use-training';
import type { Training } from '../solve/use-training';
import type { Node, Tree } from '../tree/tree';
import { consultPuzzle, placeIn } from './book';
import type { Place } from './book';
import { markSolved } from './collection';
import type { Puzzle } from './collection';

const SHOWING_PAUSE_MS = 700;

export interface LosingProgress extends Training {
  place: Place;
  nudge?: string; // the move whose piece has been hinted at
  hasSeenSolution: boolean;
  showSolution: () => void;
}

export function useLosingProgress(puzzle: Puzzle, tree: Tree): LosingProgress {
  const training = useTraining(tree, false, (node) => consultPuzzle(puzzle, tree, node));
  const { node, stage, play, askHint, takeBack, restart } = training;
  const best = stage === 'own' ? training.solver.knowledge?.moves[0]?.uci : undefined;
  const [nudged, setNudged] = useState<Node>();
  const [solution, setSolution] = useState<'unseen' | 'showing' | 'seen'>('unseen');
  useEffect(() => {
    if (stage === 'won' && solution === 'unseen') markSolved(puzzle.id);
    if (!best || solution !== 'showing') return;
    const timer = setTimeout(() => void play(best), SHOWING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [node, stage, solution]);
  const endingShow = (step?: () => void): (() => void) | undefined =>
    step &&
    (() => {
      if (solution === 'showing') setSolution('seen');
      step();
    });
  return {
    ...training,
    place: placeIn(puzzle, tree, node),
    nudge: nudged === node ? best : undefined,
    hasSeenSolution: solution !== 'unseen',
    askHint: askHint && (nudged === node ? askHint : () => setNudged(node)),
    takeBack: endingShow(takeBack),
    restart: endingShow(restart),
    showSolution: () => {
      restart?.();
      setSolution('showing');
    },
  };
}
