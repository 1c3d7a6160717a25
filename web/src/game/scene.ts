// Decides what the board of a game shows: the past, a series being played out, a draft or the present.
import type { GameView, Position } from '../api/types';
import type { BoardProps } from '../board/board';
import { numberedArrows } from '../board/overlay';
import type { Draft } from './use-draft';
import { lastTurnStart } from './use-narration';

export type Scene = Omit<BoardProps, 'orientation'>;

export function pastScene(position: Position): Scene {
  return { fen: position.fen, position, lastMove: position.last?.uci };
}

export function playedOutScene({ game }: GameView, frame: number): Scene {
  const turn = game.moves.slice(lastTurnStart(game));
  const arrows = numberedArrows(turn, 'played').slice(0, frame + 1);
  return { fen: game.frames[frame] ?? game.fen, lastMove: turn[frame], arrows };
}

export function presentScene({ game, you }: GameView, draft: Draft, isSeries: boolean): Scene {
  const { position } = draft;
  const seat = you.length > 1 ? game.position.side : you[0];
  const player = game.status === 'playing' && !draft.isComplete ? seat : undefined;
  const drafted = draft.moves.map((move) => move.uci);
  const arrows =
    drafted.length > 0
      ? numberedArrows(drafted, 'draft')
      : numberedArrows(game.moves.slice(lastTurnStart(game)), 'played');
  return {
    fen: position.fen,
    position,
    player,
    lastMove: drafted.at(-1) ?? game.moves.at(-1),
    arrows: isSeries ? arrows : [],
  };
}
