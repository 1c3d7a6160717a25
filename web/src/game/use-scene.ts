// Decides what the board of a game shows: the past, a series being played out, a draft or the
// present. It also announces what happens, by sound and to screen readers.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { variantNamed } from '../api/session';
import { movesLeft } from '../api/types';
import type { Color, Game, GameView, Position } from '../api/types';
import type { BoardProps } from '../board/board';
import { numberedArrows } from '../board/overlay';
import type { Arrow } from '../board/overlay';
import { useAnswer } from '../common/hooks';
import { capturesOf, fenFields, opposite } from '../common/notation';
import type { Capture } from '../common/notation';
import { playMoveSound, playSound } from '../common/sound';
import { namesOf } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { announce } from '../common/widgets';
import { endingText, spokenMove, titleOf } from '../common/wording';

const FRAME_MS = 450;
// The longest that a whole series is animated, since the player's clock runs meanwhile.
const SERIES_MS = 3500;

const lastTurnStart = (game: Game): number => game.turns.at(-1) ?? 0;

function announcements(before: Game, { game, you }: GameView): string[] {
  const said = [];
  if (before.status === 'waiting' && game.status === 'playing') said.push('The game begins');
  if (game.moves.length < before.moves.length) said.push('The move was taken back');
  if (game.moves.length > before.moves.length) {
    const mover = game.position.played > 0 ? game.position.side : opposite(game.position.side);
    said.push(
      `${titleOf(mover)}: ${game.san.slice(lastTurnStart(game)).map(spokenMove).join('; ')}`,
    );
  }
  if (game.status === 'over' && before.status !== 'over') said.push(endingText(game, you));
  return said;
}

// Returns the index in `frames` that the board should show, or undefined for the present.
function useNarration({ game, you }: GameView): [number | undefined, () => void] {
  const previous = useRef(game);
  const [frame, setFrame] = useState<number>();

  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = game;
    const said = announcements(before, { game, you });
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

  // The last frame looks like the present, so it must take a move as that does.
  return [frame === game.frames.length - 1 ? undefined : frame, () => setFrame(undefined)];
}

type BoardView = Omit<BoardProps, 'orientation'>;

// The series to which the board's numbered arrows belong.
export interface ShownSeries {
  first?: number; // how many moves come before it; undefined for a draft
  side: Color;
  san: string[];
  captures: (Capture | undefined)[];
}

interface Picture {
  board: BoardView;
  series?: ShownSeries;
}

export interface Scene extends Picture {
  isPresent: boolean;
  isEarlier: boolean; // than the present with its draft, by the player's own choice
  shown: number; // how many of the game's moves
  show: (count: number) => void;
  showsLast: boolean; // whether the last series has its arrows in full
  toggleLast?: () => void;
}

const turnStartBefore = (game: Game, count: number): number =>
  game.turns.findLast((start) => start < count) ?? 0;

// The board `fen` after `count` moves, whose last turn began at `turnFen`.
function after(game: Game, count: number, fen: string, turnFen: string): Picture {
  const lastMove = game.moves[count - 1];
  if (!variantNamed(game.variant).series || count === 0) return { board: { fen, lastMove } };
  const first = turnStartBefore(game, count);
  const end = game.turns.find((start) => start >= count);
  const moves = game.moves.slice(first, end);
  const arrows = numberedArrows(moves, 'played', turnFen).slice(0, count - first);
  const { side } = fenFields(turnFen);
  const san = game.san.slice(first, end);
  return {
    board: { fen, lastMove, arrows },
    series: { first, side, san, captures: capturesOf(turnFen, moves) },
  };
}

// The game itself has the boards of its last turn.
function inLastTurn(game: Game, count: number): Picture {
  const fen = game.frames[count - lastTurnStart(game) - 1] ?? game.fen;
  return after(game, count, fen, game.turn_fen);
}

function present({ game, you }: GameView, draft: Draft, showsLast: boolean): Picture {
  const { position } = draft;
  const last = inLastTurn(game, game.moves.length);
  const seat = you.length > 1 ? game.position.side : you[0];
  const player = game.status === 'playing' && !draft.isComplete ? seat : undefined;
  const drafted = namesOf(draft.moves);
  const faded = last.board.arrows?.map(({ uci }): Arrow => ({ uci, kind: 'faded' })) ?? [];
  const board = {
    fen: position.fen,
    position,
    player,
    lastMove: drafted.at(-1) ?? game.moves.at(-1),
    arrows: showsLast
      ? last.board.arrows
      : [...faded, ...numberedArrows(drafted, 'draft', draft.from)],
    movesLeft: variantNamed(game.variant).series ? movesLeft(position) : undefined,
  };
  if (drafted.length === 0) return { board, series: last.series };
  const san = draft.moves.map((move) => move.san);
  const captures = capturesOf(draft.from, drafted);
  return { board, series: { side: game.position.side, san, captures } };
}

async function askPast(game: Game, count: number): Promise<Picture> {
  const { variant, start: fen, ten_series, moves } = game;
  const ask = (end: number): Promise<Position> =>
    call('position', { variant, ten_series, fen, moves: moves.slice(0, end) });
  const [position, before] = await Promise.all([
    ask(count),
    variantNamed(variant).series ? ask(turnStartBefore(game, count)) : undefined,
  ]);
  const picture = after(game, count, position.fen, before?.fen ?? fen);
  return { ...picture, board: { ...picture.board, position } };
}

// The position after `count` moves. The last one found stays until the next has come.
function usePast(game: Game, count: number | undefined): Picture | undefined {
  const last = useRef<Picture>();
  const isAtHand = count !== undefined && count > lastTurnStart(game);
  const { value } = useAnswer(
    () => (count === undefined || isAtHand ? undefined : askPast(game, count)),
    [count],
  );
  if (count === undefined) return (last.current = undefined);
  return (last.current = isAtHand ? inLastTurn(game, count) : (value ?? last.current));
}

export function useScene(view: GameView, draft: Draft): Scene {
  const { game } = view;
  const count = game.moves.length;
  const hasDraft = draft.moves.length > 0;
  // Both choices lapse when the game or the draft changes.
  const [shown, setShown] = useState<number>();
  const [toggledAt, setToggledAt] = useState<string>();
  const isToggled = toggledAt === draft.position.fen;
  const setToggled = (isOn: boolean): void => setToggledAt(isOn ? draft.position.fen : undefined);
  useLayoutEffect(() => setShown(undefined), [count]);
  const [frame, skipFrames] = useNarration(view);
  const past = usePast(game, shown);
  const showsLast = count > 0 && shown === undefined && hasDraft === isToggled;
  const hidesDraft = hasDraft && showsLast;
  const played =
    frame === undefined ? undefined : inLastTurn(game, lastTurnStart(game) + frame + 1);
  const recalled = hidesDraft ? inLastTurn(game, count) : undefined;
  const picture = past ?? played ?? recalled ?? present(view, draft, showsLast);
  const show = (moves: number): void => {
    skipFrames();
    setShown(moves < count ? moves : undefined);
    if (hasDraft) setToggled(false);
  };
  const toggleLast = (): void => {
    show(count);
    setToggled(hasDraft !== showsLast);
  };
  return {
    board: { ...picture.board, onPress: hidesDraft ? () => show(count) : skipFrames },
    series: picture.series,
    isPresent: !past && !played && !recalled,
    isEarlier: !!past || hidesDraft,
    shown: shown ?? count,
    show,
    showsLast,
    toggleLast: count > 0 && variantNamed(game.variant).series ? toggleLast : undefined,
  };
}
