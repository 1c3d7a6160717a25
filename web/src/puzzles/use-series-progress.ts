// A series puzzle in progress. Any mate will do, and the server's rules say what is one.
import { useEffect, useState } from 'preact/hooks';
import type { Position } from '../api/types';
import { useAttempt } from '../common/hooks';
import { useDraft } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { markSolved } from './collection';
import type { Puzzle } from './collection';
import { useHints } from './use-hints';
import type { Hint } from './use-hints';

type Stage = 'open' | 'failed' | 'solved' | 'shown';

export interface SeriesProgress {
  draft: Draft;
  stage: Stage;
  hint?: Hint;
  failure: string;
  play: (text: string) => Promise<boolean>;
  undo: () => void;
  restart: () => void;
  askHint: () => void;
  showSolution: () => void;
}

function stageOf(start: Position, draft: Draft, hasSeenSolution: boolean): Stage {
  if (!draft.isComplete) return 'open';
  if (draft.position.result !== (start.side === 'white' ? '1-0' : '0-1')) return 'failed';
  return hasSeenSolution ? 'shown' : 'solved';
}

export function useSeriesProgress(puzzle: Puzzle, start: Position): SeriesProgress {
  const draft = useDraft({ position: start, ten_series: false, isOpen: true });
  const { hint, ask } = useHints(puzzle, draft);
  const [hasSeenSolution, setSeenSolution] = useState(false);
  const [failure, attempt] = useAttempt();
  const stage = stageOf(start, draft, hasSeenSolution);
  useEffect(() => {
    if (stage === 'solved') markSolved(puzzle.id);
  }, [stage]);
  return {
    draft,
    stage,
    hint,
    failure,
    play: (text) => attempt(() => draft.add(text)),
    undo: () => void attempt(draft.undo),
    restart: () => void attempt(draft.clear),
    askHint: () => void attempt(ask),
    showSolution: () => {
      setSeenSolution(true);
      void attempt(() => Promise.all([draft.clear(), ...puzzle.moves.map(draft.add)]));
    },
  };
}
