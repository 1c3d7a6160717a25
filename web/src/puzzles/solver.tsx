// A puzzle's board, and the panel beside it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Position } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { useAnswer, useShortcuts } from '../common/hooks';
import { opposite } from '../common/notation';
import { addressOf } from '../common/router';
import { namesOf } from '../common/use-draft';
import { Failure } from '../common/widgets';
import { resultText, titleOf } from '../common/wording';
import type { Puzzle } from './collection';
import { useSolving } from './use-solving';
import type { Solving } from './use-solving';

const movesLeft = ({ number, played }: Position): number => number - played;

function stageText({ stage, draft: { position } }: Solving): string {
  const ending = position.result === '*' ? '' : `${resultText(position.result, position.reason)}.`;
  const left = movesLeft(position) === 1 ? 'One move' : `${movesLeft(position)} moves`;
  return {
    open: `${left} left${position.check ? ', in check' : ''}.`,
    failed: `That is no mate. ${ending}`,
    solved: `Solved! ${ending}`,
    shown: `That is a solution. ${ending}`,
  }[stage];
}

function Controls({ solving }: { solving: Solving }): JSX.Element {
  const { draft, stage, undo, restart, askHint, showSolution } = solving;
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

function Attempt({ puzzle, start }: { puzzle: Puzzle; start: Position }): JSX.Element {
  const solving = useSolving(puzzle, start);
  const { draft, stage, hint } = solving;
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
        onMove={solving.play}
      />
      <div class="panel card stack">
        <h2>{titleOf(start.side)} mates in this series</h2>
        <div role="status">
          <p class={`status ${stage}`}>{stageText(solving)}</p>
          <p>{hint?.text}</p>
        </div>
        <Controls solving={solving} />
        {played.length > 0 && <p>{draft.moves.map((move) => move.san).join(' ')}</p>}
        <Failure text={solving.failure} />
        <MoveInput onMove={solving.play} />
        <small>
          <a href={addressOf('/analysis', { variant, fen, moves: played.join(' ') })}>
            Open in analysis
          </a>{' '}
          · <a href={`/puzzles/${puzzle.id}`}>Link to this puzzle</a> ·{' '}
          <a href={`/learn/${variant}`}>Rules</a>
        </small>
      </div>
    </>
  );
}

export function Solver({ puzzle }: { puzzle: Puzzle }): JSX.Element {
  const { variant, fen } = puzzle;
  const [start, setStart] = useState<Position>();
  const { error } = useAnswer(
    () => (start ? undefined : call('position', { variant, fen }).then(setStart)),
    [],
  );
  if (start) return <Attempt puzzle={puzzle} start={start} />;
  return (
    <div class="panel card">
      <Failure text={error} />
    </div>
  );
}
