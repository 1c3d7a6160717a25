// A series puzzle: its board, its task, and how the player stands.
import type { JSX } from 'preact';
import { variantNamed } from '../api/session';
import { movesLeft } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import type { Arrow } from '../board/overlay';
import { useFlip, useShortcuts } from '../common/hooks';
import { fenFields } from '../common/notation';
import { addressOf } from '../common/router';
import { namesOf } from '../common/use-draft';
import { ExerciseStatus, Failure } from '../common/widgets';
import { resultText, sanOf, titleOf } from '../common/wording';
import type { Tree } from '../tree/tree';
import { PuzzleLinks, ShownNote } from './collection';
import type { Puzzle } from './collection';
import { useSeriesPuzzle } from './use-series-puzzle';
import type { SeriesProgress } from './use-series-puzzle';

function stageText({ stage, reply, draft: { position } }: SeriesProgress): string {
  const ending = position.result === '*' ? '' : `${resultText(position.result, position.reason)}.`;
  const left = movesLeft(position) === 1 ? 'One move' : `${movesLeft(position)} moves`;
  return {
    open: `${reply ? 'That forces mate. ' : ''}${left} left${position.check ? ', in check' : ''}.`,
    judging: 'Looking for a defence…',
    unsettled: 'Whether that forces mate was not settled.',
    escaped: 'That does not force mate in the next series.',
    failed: `That is no mate. ${ending}`,
    solved: `Solved! ${ending}`,
    shown: `That is a solution. ${ending}`,
  }[stage];
}

const hasMissed = ({ stage }: SeriesProgress): boolean => stage === 'failed' || stage === 'escaped';

// A defence stays on the board until the player moves.
function arrowsOf({ key, draft, reply, stage, hint }: SeriesProgress): Arrow[] {
  const own = numberedArrows(namesOf(draft.moves), 'draft', draft.from);
  const showsReply = reply?.moves.length && (stage === 'escaped' || own.length === 0);
  return [
    ...(showsReply
      ? numberedArrows(reply.moves, stage === 'escaped' ? 'threat' : 'played', key.position.fen)
      : own),
    ...numberedArrows(hint?.move ? [hint.move] : [], 'engine'),
  ];
}

function PlayedSeries({
  progress: { key, reply, draft },
}: {
  progress: SeriesProgress;
}): JSX.Element {
  return (
    <>
      {key.moves.length > 0 && <p>{sanOf(key.moves)}</p>}
      {reply && reply.moves.length > 0 && (
        <p>
          <strong>{reply.verdict === 'win' ? 'The defence:' : 'The escape:'}</strong>{' '}
          {reply.san.join(' ')}
        </p>
      )}
      {draft !== key && draft.moves.length > 0 && <p>{sanOf(draft.moves)}</p>}
    </>
  );
}

function Controls({ progress }: { progress: SeriesProgress }): JSX.Element {
  const { played, draft, stage, undo, restart, askHint, showSolution } = progress;
  const isUntouched = played.length === 0 && !draft.isWaiting;
  const hasFailed = hasMissed(progress);
  useShortcuts({ u: undo, Backspace: undo, h: askHint });
  return (
    <div class="controls">
      <button title="Undo (u)" aria-disabled={isUntouched} onClick={undo}>
        Undo
      </button>
      <button title="Hint (h)" aria-disabled={stage !== 'open'} onClick={askHint}>
        Hint
      </button>
      <button class={hasFailed ? 'primary' : ''} aria-disabled={isUntouched} onClick={restart}>
        {hasFailed ? 'Try again' : 'Restart'}
      </button>
      <button onClick={showSolution}>Solution</button>
    </div>
  );
}

export function SeriesPuzzle({ puzzle, tree }: { puzzle: Puzzle; tree: Tree }): JSX.Element {
  const progress = useSeriesPuzzle(puzzle, tree);
  const start = fenFields(puzzle.fen);
  const { draft, played, stage, hint } = progress;
  const bottom = useFlip(start.side);
  const { variant, fen } = puzzle;
  return (
    <>
      <Board
        fen={draft.position.fen}
        position={draft.position}
        orientation={bottom}
        player={draft.isComplete ? undefined : start.side}
        lastMove={played.at(-1)}
        arrows={arrowsOf(progress)}
        hint={hint}
        movesLeft={movesLeft(draft.position)}
        onMove={progress.play}
      />
      <div class="panel card stack">
        <h2>
          {titleOf(start.side)} mates in {puzzle.defence ? 'two series' : 'this series'}
        </h2>
        {variantNamed(variant).mates_last && (
          <small>Mate must fall on the last move of the series.</small>
        )}
        {puzzle.retired && <small>This puzzle has been retired, and opens only by its link.</small>}
        <Controls progress={progress} />
        <ExerciseStatus
          text={[stageText(progress), hint?.text]}
          tone={hasMissed(progress) ? 'failed' : stage}
        />
        <PlayedSeries progress={progress} />
        <ShownNote puzzle={puzzle} />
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
