// Everything that works on the board's position at once: the engine, the solver, the review and
// the pens. They share one socket and one board, and take their turns here.
import { useEffect, useRef, useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import type { EngineLine, Report, Variant } from '../api/types';
import { numberedArrows } from '../board/overlay';
import type { Arrow } from '../board/overlay';
import type { Answer } from '../common/hooks';
import { fenFields } from '../common/notation';
import { recall } from '../common/storage';
import { useReview } from '../review/use-review';
import type { Reviewing } from '../review/use-review';
import { useSafety } from '../safety/use-safety';
import type { SafetyCheck } from '../safety/use-safety';
import { bestMove } from '../solve/panel';
import { useSeriesSolver } from '../solve/use-series-solver';
import type { SeriesSolver } from '../solve/use-series-solver';
import { LONGEST_SEARCH_MS, needsSearch, useSolver } from '../solve/use-solver';
import type { Solver } from '../solve/use-solver';
import type { Notebook } from '../studies/notebook';
import type { Node } from '../tree/tree';
import { useLiveAnalysis } from './engine';
import { useTabs } from './tabs';
import type { Tab, TabChoice } from './tabs';
import { useDrawing } from './use-drawing';
import type { Drawing } from './use-drawing';

// What the page's address asked for.
export interface Arrival {
  tab?: Tab;
  startsSearch: boolean;
}

export interface Desk {
  notebook: Notebook;
  variant: Variant;
  panels: TabChoice;
  engine: Answer<Report> & { isOn: boolean; setOn: (isOn: boolean) => void };
  solver: Solver;
  seriesSolver: SeriesSolver;
  check: SafetyCheck;
  review: Reviewing;
  drawing: Drawing;
  proved?: string; // the best move, while the Solve panel is open
  threat?: EngineLine; // the mate that the last series allows, unless the review shows it
  arrows: Arrow[];
  point: (uci?: string) => void; // at a move in a table
}

function useFirstSearch({ knowledge, start }: Solver, isAsked: boolean): void {
  const isWanted = useRef(isAsked);
  useEffect(() => {
    if (isWanted.current && knowledge && needsSearch(knowledge)) start(LONGEST_SEARCH_MS);
    if (knowledge) isWanted.current = false;
  }, [knowledge]);
}

const isThreat = (node: Node, best?: EngineLine): boolean =>
  best?.mate === 1 && !!node.parent && fenFields(node.fen).played === 0;

export function useDesk(notebook: Notebook, arrival: Arrival): Desk {
  const { tree, wantsReview } = notebook;
  const { node } = notebook.cursor;
  const variant = variantNamed(tree.variant);
  const panels = useTabs(
    variant.solver || variant.series_solver,
    wantsReview ? 'Review' : arrival.tab,
  );
  const [isOn, setOn] = useState(() => recall<boolean>('engine') ?? true);
  const [pointed, setPointed] = useState<{ node: Node; uci?: string }>();
  const review = useReview(notebook);
  const solver = useSolver(tree, node);
  const seriesSolver = useSeriesSolver(tree, node, variant.series_solver && panels.tab === 'Solve');
  const check = useSafety(node);
  const isSolving = !!(solver.search?.isRunning || seriesSolver.isRunning) || check.isSearching;
  const analysis = useLiveAnalysis(tree, node, isOn && !review.isRunning, isSolving);
  const drawing = useDrawing(notebook, panels.tab === 'Notes');
  useFirstSearch(solver, arrival.startsSearch);

  const best = analysis.value?.lines[0];
  const threat =
    variant.series && review.threat.length === 0 && isThreat(node, best) ? best : undefined;
  const proved = panels.tab === 'Solve' ? bestMove(solver.knowledge) : undefined;
  const asked = panels.tab === 'Solve' ? check.shown : undefined;
  const solved = panels.tab === 'Solve' ? seriesSolver.solution?.moves : undefined;
  const advised = proved ? [proved] : solved?.length ? solved : (best?.moves ?? []);
  const mate = asked?.moves ?? threat?.moves ?? review.threat;
  const advice =
    mate.length > 0
      ? numberedArrows(mate, 'threat', node.fen)
      : numberedArrows(advised, 'engine', variant.series ? node.fen : undefined);
  const arrows =
    pointed?.node === node && pointed.uci ? numberedArrows([pointed.uci], 'draft') : advice;
  const point = (uci?: string): void =>
    setPointed((old) => (old?.node === node && old.uci === uci ? old : { node, uci }));
  const engine = { ...analysis, isOn, setOn };
  return {
    notebook,
    variant,
    panels,
    engine,
    solver,
    seriesSolver,
    check,
    review,
    drawing,
    proved,
    threat,
    arrows,
    point,
  };
}
