// The questions of safety that a player may ask in a game in which the engine may help.
import type { JSX } from 'preact';
import { engineLevel, isOver } from '../api/types';
import type { Game, GameView } from '../api/types';
import { opposite } from '../common/notation';
import { namesOf } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { titleOf } from '../common/wording';
import { SafetyReport } from '../safety/report';
import { AS_IT_STANDS, THIS_SERIES } from '../safety/use-safety';
import type { SafetyCheck, SafetyQuestion } from '../safety/use-safety';
import type { Scene } from './use-scene';

// The server refuses help in any other game.
export const allowsHelp = ({ game, you }: GameView): boolean =>
  you.length === 2 || (you.length === 1 && engineLevel(game) !== undefined);

function aboutMoves(game: Game, moves: string[]): SafetyQuestion['line'] {
  return { variant: game.variant, ten_series: game.ten_series, fen: game.start, moves };
}

function aboutDraft(game: Game, draft: Draft): SafetyQuestion {
  return {
    line: aboutMoves(game, [...game.moves, ...namesOf(draft.moves)]),
    color: game.position.side,
    subject: draft.isComplete ? THIS_SERIES : AS_IT_STANDS,
  };
}

// Against the computer that is the series before its reply.
function aboutLastSeries({ game, you }: GameView): SafetyQuestion | undefined {
  const { side, number } = game.position;
  const isShared = you.length === 2;
  if (game.turns.length < (isShared ? 1 : 2)) return undefined;
  const color = isShared ? opposite(side) : side;
  return {
    line: aboutMoves(game, isShared ? game.moves : game.moves.slice(0, game.turns.at(-1))),
    color,
    subject: `${titleOf(color)}'s series ${number - (isShared ? 1 : 2)}`,
  };
}

// The moves of the threat that has been chosen, while the board shows its position.
export function threatOnBoard(game: Game, scene: Scene, check: SafetyCheck): string[] | undefined {
  const count = check.question?.line.moves?.length ?? 0;
  const isThere = count < game.moves.length ? scene.shown === count : scene.isPresent;
  return isThere ? check.shown?.moves : undefined;
}

interface Props {
  view: GameView;
  draft: Draft;
  scene: Scene;
  check: SafetyCheck;
}

export function SafetyBar({ view, draft, scene, check }: Props): JSX.Element {
  const last = draft.moves.length === 0 ? aboutLastSeries(view) : undefined;
  const canAsk = !isOver(draft.position) && (draft.isComplete || !draft.position.check);
  const ask = (question: SafetyQuestion): void => {
    scene.show(question.line.moves?.length ?? Infinity);
    check.ask(question);
  };
  return (
    <>
      <div class="actions">
        <button disabled={!canAsk} onClick={() => ask(aboutDraft(view.game, draft))}>
          {draft.isComplete ? 'Is this series safe?' : 'Show threats'}
        </button>
        {last && (
          <button onClick={() => ask(last)}>
            Was {view.you.length === 2 ? 'the' : 'my'} last series safe?
          </button>
        )}
      </div>
      <SafetyReport check={check} />
    </>
  );
}
