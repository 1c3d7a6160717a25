// Decides what the board of a game shows: the past, a series being played out, a draft or the present.
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { movesLeft } from '../api/facts';
import type { Game, GameView, Position } from '../api/types';
import type { BoardProps } from '../board/board';
import { numberedArrows } from '../board/overlay';
import { useAnswer } from '../common/hooks';
import { namesOf } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { lastTurnStart, useNarration } from './use-narration';

type Picture = Omit<BoardProps, 'orientation'>;

export interface Scene {
  board: Picture;
  isPresent: boolean;
  shown: number; // how many of the game's moves
  show: (count: number) => void;
}

function playedOut(game: Game, frame: number): Picture {
  const turn = game.moves.slice(lastTurnStart(game));
  const arrows = numberedArrows(turn, 'played').slice(0, frame + 1);
  return { fen: game.frames[frame] ?? game.fen, lastMove: turn[frame], arrows };
}

function present({ game, you }: GameView, draft: Draft, isSeries: boolean): Picture {
  const { position } = draft;
  const seat = you.length > 1 ? game.position.side : you[0];
  const player = game.status === 'playing' && !draft.isComplete ? seat : undefined;
  const drafted = namesOf(draft.moves);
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
    movesLeft: isSeries ? movesLeft(position) : undefined,
  };
}

// The position after `count` moves. The last one found stays until the next has come.
function usePast(
  { variant, start: fen, ten_series, moves }: Game,
  count: number | undefined,
): Picture | undefined {
  const last = useRef<Position>();
  const ask = (): Promise<Position> =>
    call('position', { variant, ten_series, fen, moves: moves.slice(0, count) });
  const { value } = useAnswer(() => (count === undefined ? undefined : ask()), [count]);
  const position = (last.current = count === undefined ? undefined : (value ?? last.current));
  return position && { fen: position.fen, position, lastMove: position.last?.uci };
}

export function useScene(view: GameView, draft: Draft, isSeries: boolean): Scene {
  const count = view.game.moves.length;
  const [shown, setShown] = useState<number>();
  const [frame, skipFrames] = useNarration(view);
  const past = usePast(view.game, shown);
  useEffect(() => setShown(undefined), [count]);
  const picture =
    past ?? (frame === undefined ? present(view, draft, isSeries) : playedOut(view.game, frame));
  return {
    board: { ...picture, onPress: skipFrames },
    isPresent: !past && frame === undefined,
    shown: shown ?? count,
    show: (moves) => {
      skipFrames();
      setShown(moves < count ? moves : undefined);
    },
  };
}
