// The trainer, where a proved win is played out against the server's defence. The Losing puzzles
// use its parts too.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { useFlip, useShortcuts } from '../common/hooks';
import { ExerciseStatus, Failure, Switch } from '../common/widgets';
import { positionText, titleOf } from '../common/wording';
import { addressFor } from '../tree/load';
import type { Tree } from '../tree/tree';
import { moverOf, nodesTo, numberedText } from '../tree/turns';
import { useTraining } from './use-training';
import type { Stage, Training } from './use-training';
import { Caveats, SearchButton, SearchProgress } from './widgets';
import { lengthText } from './wording';

function spoiledText({ node, position, trainee, solver }: Training): [string, string] {
  if (position && solver.knowledge?.moves.length === 0)
    return [`${positionText(position, false)}.`, 'The game is over.'];
  if (!trainee) return ['There is no win to train.', 'This position is drawn with best play.'];
  const outcome = solver.knowledge?.verdict === 'draw' ? 'only draws' : 'loses';
  return [`${node.san} ${outcome}.`, 'That is certain. Take it back, and find the win.'];
}

function ownText({ node, start, hint, solver: { knowledge } }: Training): [string, string] {
  const move = knowledge?.moves.find(({ uci }) => uci === hint);
  const length = knowledge && lengthText(knowledge);
  const standing = length ? `You win${length}.` : 'The tables say that you win.';
  const defence = node === start ? '' : `The defence played ${node.san}.`;
  return [`Your move. ${standing}`, move ? `Play ${move.san}.` : defence];
}

// A headline and what follows from it.
export function stageText(training: Training): [string, string] {
  const { node, start, stage, position } = training;
  const subject = node === start ? 'This position' : node.san;
  switch (stage) {
    case 'asking':
      return ['…', ''];
    case 'solving':
      return [`${subject} is outside the proof.`, 'It may still win. Solving…'];
    case 'unknown':
      return [`${subject} is unknown, not lost.`, 'The search has proved nothing either way.'];
    case 'spoiled':
      return spoiledText(training);
    case 'own':
      return ownText(training);
    case 'defence':
      return [node === start ? 'The defence moves first.' : `${node.san} wins.`, ''];
    case 'won':
      return ['You won!', position ? `${positionText(position, false)}.` : ''];
  }
}

export function TrainingControls({
  training,
  children,
}: {
  training: Training;
  children?: ComponentChildren;
}): JSX.Element {
  const { stage, solver, askHint, takeBack, restart } = training;
  useShortcuts({ u: takeBack, Backspace: takeBack, h: askHint });
  return (
    <>
      <div class="actions">
        <button
          class={takeBack && stage === 'spoiled' ? 'primary' : ''}
          title="Take back (u)"
          aria-disabled={!takeBack}
          onClick={takeBack}
        >
          Take back
        </button>
        <button title="Hint (h)" aria-disabled={!askHint} onClick={askHint}>
          Hint
        </button>
        <button class={stage === 'won' ? 'primary' : ''} aria-disabled={!restart} onClick={restart}>
          Restart
        </button>
        {children}
      </div>
      {(stage === 'unknown' || stage === 'solving') && (
        <SearchButton solver={solver} label="Solve for a minute" />
      )}
      <SearchProgress search={solver.search} />
    </>
  );
}

export function TrainingBoard({ training }: { training: Training }): JSX.Element {
  const { start, node, trainee, stage, hint, play } = training;
  const bottom = useFlip(trainee ?? moverOf(start));
  return (
    <Board
      fen={node.fen}
      position={training.position}
      orientation={bottom}
      player={['asking', 'own', 'defence'].includes(stage) ? trainee : undefined}
      lastMove={node.uci}
      arrows={numberedArrows(hint ? [hint] : [], 'engine')}
      onMove={play}
    />
  );
}

export function TrainingStatus(props: { stage: Stage; text: [string, string] }): JSX.Element {
  const { stage, text } = props;
  const tone = stage === 'won' ? 'solved' : stage === 'spoiled' ? 'failed' : '';
  return <ExerciseStatus text={text} tone={tone} />;
}

export function Trainer({ tree }: { tree: Tree }): JSX.Element {
  const [varies, setVaries] = useState(false);
  const training = useTraining(tree, varies);
  const { node, trainee, stage, play } = training;
  return (
    <>
      <TrainingBoard training={training} />
      <div class="panel card stack">
        <h2>{trainee ? `Win as ${titleOf(trainee)}` : 'Train a win'}</h2>
        <TrainingStatus stage={stage} text={stageText(training)} />
        <TrainingControls training={training} />
        <Failure text={training.failure} />
        <Caveats knowledge={training.solver.knowledge} />
        <p class="grow">{numberedText(tree, nodesTo(node))}</p>
        <Switch label="Any defence, not only the toughest" isOn={varies} onChange={setVaries} />
        <MoveInput onMove={play} />
        <small>
          <a href={addressFor('/solve', tree, node)}>Explore the proof from here</a>
        </small>
      </div>
    </>
  );
}
