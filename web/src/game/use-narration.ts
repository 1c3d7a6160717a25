// Tells what happens in a game: by sound, to screen readers, and by playing a series out.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Game, GameView } from '../api/types';
import { announce } from '../common/announcer';
import { opposite } from '../common/notation';
import { playMoveSound, playSound } from '../common/sound';
import { resultText, spokenMove, titleOf } from '../common/wording';

const FRAME_MS = 450;
// The player's clock runs meanwhile.
const SERIES_MS = 3500;

export const lastTurnStart = (game: Game): number => game.turns.at(-1) ?? 0;

function news(before: Game, game: Game): string[] {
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
export function useNarration({ game, you }: GameView): [number | undefined, () => void] {
  const previous = useRef(game);
  const [frame, setFrame] = useState<number>();

  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = game;
    const said = news(before, game);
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
