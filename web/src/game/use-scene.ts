// Decides what the board of a game shows: the past, a series being played out, a draft or the
// present. It also announces what happens, by sound and to screen readers.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { movesLeft } from '../api/types';
import type { Game, GameView, Position } from '../api/types';
import type { BoardProps } from '../board/board';
import { numberedArrows } from '../board/overlay';
import { useAnswer } from '../common/hooks';
import { opposite } from '../common/notation';
import { playMoveSound, playSound } from '../common/sound';
import { namesOf } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { announce } from '../common/widgets';
import { resultText, spokenMove, titleOf } from '../common/wording';

const FRAME_MS = 450;
// The longest that a whole series is animated, since the player's clock runs meanwhile.
const SERIES_MS = 3500;

const lastTurnStart = (game: Game): number => game.turns.at(-1) ?? 0;

function announcements(before: Game, game: Game): string[] {
  const said = [];
  if (before.status === 'waiting' && game.status === 'playing') said.push('The game begins');
  if (game.moves.length < before.moves.length) said.push('The move was taken back');
  if (game.moves.length > before.moves.length) {
    const mover = game.position.played > 0 ? game.position.side : opposite(game.position.side);
    said.push(
      `${titleOf(mover)}: ${game.san.slice(lastTurnStart(game)).map(spokenMove).join('; ')}`,
    );
  }
  if (game.status === 'over' && before.status !== 'over')
    said.push(resultText(game.result, game.reason));
  return said;
}

// Returns the index in `frames` that the board should show, or undefined for the present.
function useNarration({ game, you }: GameView): [number | undefined, () => void] {
  const previous = useRef(game);
  const [frame, setFrame] = useState<number>();

  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = game;
    const said = announcements(before, game);
    if (said.length > 0) announce(said.join('. '));
    if (game.status !== before.status) playSound(game.status === 'over' ? 'end' : 'start');
    if (game.moves.length === before.moves.length) return;
    const isNew = game.moves.length > before.moves.length;
    const isOwn = you.includes(before.position.side) && lastTurnStart(game) === before.moves.length;
    const isPlayedOut = isNew && !isOwn && game.frames.length > 1;
    setFrame(isPlayedOut ? 0 : undefined);
    if (isNew && !isPlayedOut) playMoveSound(game.san.at(-1) ?? '');
  }, [game]);

  useEffect(() => {
    if (frame === undefined) return;
    playMoveSound(game.san[lastTurnStart(game) + frame] ?? '');
    const pause = Math.min(FRAME_MS, SERIES_MS / game.frames.length);
    const stride = Math.ceil(60 / pause);
    const next = frame + stride < game.frames.length ? frame + stride : undefined;
    const timer = setTimeout(() => setFrame(next), pause * stride);
    return () => clearTimeout(timer);
  }, [frame]);

  return [frame, () => setFrame(undefined)];
}

type BoardView = Omit<BoardProps, 'orientation'>;

export interface Scene {
  board: BoardView;
  isPresent: boolean;
  shown: number; // how many of the game's moves
  show: (count: number) => void;
}

function playedOut(game: Game, frame: number): BoardView {
  const turn = game.moves.slice(lastTurnStart(game));
  const arrows = numberedArrows(turn, 'played').slice(0, frame + 1);
  return { fen: game.frames[frame] ?? game.fen, lastMove: turn[frame], arrows };
}

function present({ game, you }: GameView, draft: Draft, isSeries: boolean): BoardView {
  const { position } = draft;
  const seat = you.length > 1 ? game.position.side : you[0];
  const player = game.status === 'playing' && !draft.isComplete ? seat : undefined;
  const drafted = namesOf(draft.moves);
  const arrows =
    drafted.length > 0
      ? numberedArrows(drafted, 'draft', draft.from)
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
): BoardView | undefined {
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
  const board =
    past ?? (frame === undefined ? present(view, draft, isSeries) : playedOut(view.game, frame));
  return {
    board: { ...board, onPress: skipFrames },
    isPresent: !past && frame === undefined,
    shown: shown ?? count,
    show: (moves) => {
      skipFrames();
      setShown(moves < count ? moves : undefined);
    },
  };
}
