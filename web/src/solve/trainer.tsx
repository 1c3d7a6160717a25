// The trainer, where a proved win is played out against the server's defence. The Losing puzzles
// use its parts too.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Color } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { useFlip, useShortcuts } from '../common/hooks';
import { useKeptAddress } from '../common/router';
import { ExerciseStatus, Failure, Switch } from '../common/widgets';
import { positionText, titleOf } from '../common/wording';
import { addressFor } from '../tree/load';
import { pathTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { moverOf, nodesTo, numberedText } from '../tree/turns';
import { useTraining } from './use-training';
import type { Training } from './use-training';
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
      if (training.solver.search?.isStopped)
        return ['Stopped.', `${subject} may still win. Solve it, or try another move.`];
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

interface ControlsProps {
  training: Training;
  text: [string, string];
  children?: ComponentChildren; // more buttons
}

// The buttons, and below them how the training stands.
export function TrainingControls({ training, text, children }: ControlsProps): JSX.Element {
  const { stage, solver, askHint, takeBack, restart } = training;
  useShortcuts({ u: takeBack, Backspace: takeBack, h: askHint });
  return (
    <>
      <div class="controls">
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
      <ExerciseStatus
        text={text}
        tone={stage === 'won' ? 'solved' : stage === 'spoiled' ? 'failed' : ''}
      />
      {(stage === 'unknown' || stage === 'solving') && (
        <SearchButton solver={solver} label="Solve for a minute" />
      )}
      <SearchProgress search={solver.search} />
    </>
  );
}

export function TrainingBoard({
  training,
  ringed,
}: {
  training: Training;
  ringed?: string;
}): JSX.Element {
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
      hint={ringed ? { text: ringed, square: ringed } : undefined}
      onMove={play}
    />
  );
}

// What the trainer keeps in its entry of the browser's history.
export interface KeptTraining {
  moves?: string[]; // after the start
  trainee?: Color;
}

export interface TrainerProps {
  tree: Tree;
  start: Node;
  trainee?: Color;
}

export function Trainer({ tree, ...resumed }: TrainerProps): JSX.Element {
  const [varies, setVaries] = useState(false);
  const [address] = useState(location.href);
  const training = useTraining(tree, { ...resumed, variesDefence: varies });
  const { start, node, trainee, play } = training;
  const kept: KeptTraining = { moves: pathTo(node).slice(pathTo(start).length), trainee };
  useKeptAddress(address, JSON.stringify(kept));
  return (
    <>
      <TrainingBoard training={training} />
      <div class="panel card stack">
        <h2>{trainee ? `Win as ${titleOf(trainee)}` : 'Train a win'}</h2>
        <TrainingControls training={training} text={stageText(training)} />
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
