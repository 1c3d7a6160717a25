// What the trainer and the Losing puzzles have in common.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Board } from '../board/board';
import { numberedArrows } from '../board/overlay';
import { useShortcuts } from '../common/hooks';
import { fenFields, opposite } from '../common/notation';
import { SearchButton, SearchProgress } from './search';
import type { Stage, Training } from './use-training';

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
  const { start, node, hero, stage, hint, play } = training;
  const [isFlipped, setFlipped] = useState(false);
  useShortcuts({ f: () => setFlipped(!isFlipped) });
  const bottom = hero ?? fenFields(start.fen).side;
  return (
    <Board
      fen={node.fen}
      position={training.position}
      orientation={isFlipped ? opposite(bottom) : bottom}
      player={['asking', 'own', 'defence'].includes(stage) ? hero : undefined}
      lastMove={node.uci}
      arrows={numberedArrows(hint ? [hint] : [], 'engine')}
      onMove={play}
    />
  );
}

export function TrainingStatus({
  stage,
  text: [headline, detail],
}: {
  stage: Stage;
  text: [string, string];
}): JSX.Element {
  const tone = stage === 'won' ? 'solved' : stage === 'spoiled' ? 'failed' : '';
  return (
    <div class="verdict" role="status">
      <p class={`status ${tone}`}>{headline}</p>
      <p>{detail}</p>
    </div>
  );
}
