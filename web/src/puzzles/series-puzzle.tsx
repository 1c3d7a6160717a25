// A series puzzle's board, and the panel beside it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { movesLeft } from '../api/facts';
import type { Position } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { useShortcuts } from '../common/hooks';
import { opposite } from '../common/notation';
import { addressOf } from '../common/router';
import { namesOf } from '../common/use-draft';
import { Failure } from '../common/widgets';
import { resultText, titleOf } from '../common/wording';
import type { Puzzle } from './collection';
import { PuzzleLinks } from './links';
import { useSeriesProgress } from './use-series-progress';
import type { SeriesProgress } from './use-series-progress';

function stageText({ stage, draft: { position } }: SeriesProgress): string {
  const ending = position.result === '*' ? '' : `${resultText(position.result, position.reason)}.`;
  const left = movesLeft(position) === 1 ? 'One move' : `${movesLeft(position)} moves`;
  return {
    open: `${left} left${position.check ? ', in check' : ''}.`,
    failed: `That is no mate. ${ending}`,
    solved: `Solved! ${ending}`,
    shown: `That is a solution. ${ending}`,
  }[stage];
}

function Controls({ progress }: { progress: SeriesProgress }): JSX.Element {
  const { draft, stage, undo, restart, askHint, showSolution } = progress;
  const isUntouched = draft.moves.length === 0;
  const hasFailed = stage === 'failed';
  useShortcuts({ u: undo, Backspace: undo, h: askHint });
  return (
    <div class="actions">
      <button title="Undo (u)" aria-disabled={isUntouched} onClick={undo}>
        Undo
      </button>
      <button class={hasFailed ? 'primary' : ''} aria-disabled={isUntouched} onClick={restart}>
        {hasFailed ? 'Try again' : 'Restart'}
      </button>
      <button title="Hint (h)" aria-disabled={stage !== 'open'} onClick={askHint}>
        Hint
      </button>
      <button onClick={showSolution}>Solution</button>
    </div>
  );
}

export function SeriesPuzzle({ puzzle, start }: { puzzle: Puzzle; start: Position }): JSX.Element {
  const progress = useSeriesProgress(puzzle, start);
  const { draft, stage, hint } = progress;
  const [bottom, setBottom] = useState(start.side);
  useShortcuts({ f: () => setBottom(opposite(bottom)) });
  const { variant, fen } = puzzle;
  const played = namesOf(draft.moves);
  const hinted = numberedArrows(hint?.move ? [hint.move] : [], 'engine');
  return (
    <>
      <Board
        fen={draft.position.fen}
        position={draft.position}
        orientation={bottom}
        player={draft.isComplete ? undefined : start.side}
        lastMove={played.at(-1)}
        arrows={[...numberedArrows(played, 'draft'), ...hinted]}
        movesLeft={movesLeft(draft.position)}
        onMove={progress.play}
      />
      <div class="panel card stack">
        <h2>{titleOf(start.side)} mates in this series</h2>
        <div role="status">
          <p class={`status ${stage}`}>{stageText(progress)}</p>
          <p>{hint?.text}</p>
        </div>
        <Controls progress={progress} />
        {played.length > 0 && <p>{draft.moves.map((move) => move.san).join(' ')}</p>}
        <Failure text={progress.failure} />
        <MoveInput onMove={progress.play} />
        <PuzzleLinks
          puzzle={puzzle}
          study={addressOf('/analysis', { variant, fen, moves: played.join(' ') })}
          label="Open in analysis"
        />
      </div>
    </>
  );
}
