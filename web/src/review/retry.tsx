// The exercise that a marked turn becomes: from the position before it, find a better one. It fills
// a `.table` with a board and a panel.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import { variantNamed } from '../api/session';
import { movesLeft } from '../api/types';
import type { Position } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import type { Arrow } from '../board/overlay';
import { useAttempt, useFlip, useLoaded, useShortcuts } from '../common/hooks';
import { namesOf } from '../common/use-draft';
import { ExerciseStatus, Failure } from '../common/widgets';
import { sanOf, titleOf, turnText } from '../common/wording';
import { TrainingBoard, TrainingControls, stageText } from '../solve/trainer';
import { useTraining } from '../solve/use-training';
import { treeOfLine } from '../tree/load';
import type { Tree } from '../tree/tree';
import { lineAfter } from './judge';
import { useRetry } from './use-retry';
import type { RetryOptions, Retrying } from './use-retry';

interface Props extends RetryOptions {
  header?: ComponentChildren;
  children?: ComponentChildren; // the ways onward, at the foot of the panel
}

interface PlayOutProps {
  tree: Tree;
  onLeave: () => void;
  children: ComponentChildren;
}

function PlayOut({ tree, onLeave, children }: PlayOutProps): JSX.Element {
  const training = useTraining(tree);
  return (
    <>
      <TrainingBoard training={training} />
      <div class="panel card stack">
        <h2>Play out the win</h2>
        <TrainingControls training={training} text={stageText(training)}>
          <button onClick={onLeave}>Stop playing</button>
        </TrainingControls>
        <Failure text={training.failure} />
        <MoveInput onMove={training.play} />
        {children}
      </div>
    </>
  );
}

function goalText({ task }: Retrying, { side }: Position, isSeries: boolean): string {
  if (task?.obstacle) return 'There is nothing to find';
  const turn = isSeries ? 'a better series' : 'a better move';
  const wanted = { win: 'the win', mate: 'the mate', better: turn }[task?.goal ?? 'better'];
  return `Find ${wanted} for ${titleOf(side)}`;
}

// A headline and what follows from it.
function statusText(retrying: Retrying, isSeries: boolean): [string, string] {
  const { task, draft, judgement, hint, isSolution } = retrying;
  if (!task) return ['Looking at the position…', ''];
  if (task.obstacle) return [task.obstacle, ''];
  if (!draft.isComplete)
    return [`${turnText(draft.position, isSeries, 'Your move')}.`, hint?.text ?? ''];
  if (!judgement) return [`Checking ${isSeries ? 'your series' : sanOf(draft.moves)}…`, ''];
  const opening = judgement.outcome !== 'solved' ? '' : isSolution ? 'Solution: ' : 'Solved! ';
  return [opening + judgement.headline, judgement.detail];
}

function arrowsOf(
  { draft, judgement, hint }: Retrying,
  played: string[],
  isSeries: boolean,
): Arrow[] {
  if (judgement?.refutation?.length)
    return numberedArrows(judgement.refutation, 'threat', draft.position.fen);
  const own = isSeries ? numberedArrows(namesOf(draft.moves), 'draft', draft.from) : [];
  return [
    ...(draft.moves.length > 0 || isSeries ? own : numberedArrows(played, 'played')),
    ...numberedArrows(hint?.move ? [hint.move] : [], 'engine'),
  ];
}

function Controls({ retrying, isSeries }: { retrying: Retrying; isSeries: boolean }): JSX.Element {
  const { judgement, undo, restart, askHint, showSolution } = retrying;
  const hasFailed = !!judgement && judgement.outcome !== 'solved';
  useShortcuts({ u: undo, Backspace: undo, h: askHint });
  return (
    <div class="controls">
      {isSeries && (
        <button title="Undo (u)" aria-disabled={!undo} onClick={undo}>
          Undo
        </button>
      )}
      <button class={hasFailed ? 'primary' : ''} aria-disabled={!restart} onClick={restart}>
        Try again
      </button>
      <button title="Hint (h)" aria-disabled={!askHint} onClick={askHint}>
        Hint
      </button>
      <button aria-disabled={!showSolution} onClick={showSolution}>
        Solution
      </button>
    </div>
  );
}

interface AttemptProps extends Props {
  start: Position;
  retrying: Retrying;
  onPlayOut: () => void;
}

function Attempt(props: AttemptProps): JSX.Element {
  const { exercise, start, retrying, onPlayOut, header, children } = props;
  const { task, draft, judgement, play, searchLonger } = retrying;
  const isSeries = variantNamed(start.variant).series;
  const bottom = useFlip(start.side);
  return (
    <>
      <Board
        fen={draft.position.fen}
        position={draft.position}
        orientation={bottom}
        player={draft.isComplete || task?.obstacle ? undefined : start.side}
        lastMove={draft.moves.at(-1)?.uci ?? exercise.line.moves.at(-1)}
        arrows={arrowsOf(retrying, namesOf(exercise.played), isSeries)}
        hint={retrying.hint}
        movesLeft={isSeries ? movesLeft(draft.position) : undefined}
        onMove={play}
      />
      <div class="panel card stack">
        {header}
        <h2>{goalText(retrying, start, isSeries)}</h2>
        <p class="quiet">In the game: {sanOf(exercise.played)}</p>
        {!task?.obstacle && <Controls retrying={retrying} isSeries={isSeries} />}
        <ExerciseStatus text={statusText(retrying, isSeries)} tone={judgement?.outcome} />
        {searchLonger && <button onClick={searchLonger}>Solve for a minute</button>}
        {judgement?.isProvedWin && draft.position.result === '*' && (
          <button onClick={onPlayOut}>Play it out</button>
        )}
        {isSeries && draft.moves.length > 0 && <p>Your series: {sanOf(draft.moves)}</p>}
        <Failure text={retrying.failure} />
        {!task?.obstacle && <MoveInput onMove={play} />}
        {children}
      </div>
    </>
  );
}

function RetryFrom(props: Props & { start: Position }): JSX.Element {
  const retrying = useRetry(props.start, props);
  const [won, setWon] = useState<Tree>();
  const [failure, attempt] = useAttempt();
  const playOut = async (): Promise<void> =>
    setWon(await treeOfLine(lineAfter(props.exercise, retrying.draft.moves)));
  return won ? (
    <PlayOut tree={won} onLeave={() => setWon(undefined)}>
      {props.children}
    </PlayOut>
  ) : (
    <Attempt
      {...props}
      retrying={{ ...retrying, failure: failure || retrying.failure }}
      onPlayOut={() => void attempt(playOut)}
    />
  );
}

// Give it a `key` for each exercise.
export function Retry(props: Props): JSX.Element {
  const { value: start, error } = useLoaded(() => call('position', props.exercise.line));
  if (start) return <RetryFrom {...props} start={start} />;
  return (
    <div class="panel card stack">
      {props.header}
      <Failure text={error} />
      {props.children}
    </div>
  );
}
