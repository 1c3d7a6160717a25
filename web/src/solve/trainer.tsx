// Plays a proved win out against the server's defence.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MoveInput } from '../board/move-input';
import { Failure, Switch } from '../common/widgets';
import { titleOf } from '../common/wording';
import { addressFor } from '../tree/load';
import type { Tree } from '../tree/tree';
import { Caveats } from './caveats';
import { TrainingBoard, TrainingControls, TrainingStatus } from './training-parts';
import { movesText, stageText } from './training-text';
import { useTraining } from './use-training';

export function Trainer({ tree }: { tree: Tree }): JSX.Element {
  const [varies, setVaries] = useState(false);
  const training = useTraining(tree, varies);
  const { node, hero, stage, play } = training;
  return (
    <>
      <TrainingBoard training={training} />
      <div class="panel card stack">
        <h2>{hero ? `Win as ${titleOf(hero)}` : 'Train a win'}</h2>
        <TrainingStatus stage={stage} text={stageText(training)} />
        <TrainingControls training={training} />
        <Failure text={training.failure} />
        <Caveats knowledge={training.solver.knowledge} />
        <p class="grow">{movesText(node)}</p>
        <Switch label="Any defence, not only the toughest" isOn={varies} onChange={setVaries} />
        <MoveInput onMove={play} />
        <small>
          <a href={addressFor('/solve', tree, node)}>Explore the proof from here</a>
        </small>
      </div>
    </>
  );
}
