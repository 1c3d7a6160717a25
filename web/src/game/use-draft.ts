// A series that is being composed. The opponent learns nothing of it until it is submitted.
import { useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Game, Move, Position } from '../api/types';
import { useLatest } from '../common/hooks';
import { recall, remember } from '../common/storage';

interface Steps {
  from: string; // the FEN at which the series begins
  moves: Move[];
  position?: Position;
}

export interface Draft {
  moves: Move[];
  position: Position;
  isComplete: boolean;
  add: (text: string) => Promise<Move>;
  undo: () => Promise<unknown>;
  submit: () => Promise<unknown>;
}

function isComplete(game: Game, { position }: Steps): boolean {
  return (
    !!position &&
    (position.side !== game.position.side || position.result !== '*' || !!position.draw_claim)
  );
}

const names = (moves: Move[]): string[] => moves.map((move) => move.uci);

function positionAfter(
  { variant, ten_series }: Game,
  fen: string,
  moves: string[],
): Promise<Position> {
  return call('position', { variant, ten_series, fen, moves });
}

async function withMove(game: Game, steps: Steps, text: string): Promise<Steps> {
  if (isComplete(game, steps))
    throw new Error('The series is complete: submit it, or undo a move.');
  const position = await positionAfter(game, steps.from, [...names(steps.moves), text]);
  return { from: steps.from, moves: [...steps.moves, position.last as Move], position };
}

async function withoutLast(game: Game, { from, moves: all }: Steps): Promise<Steps> {
  const moves = all.slice(0, -1);
  return {
    from,
    moves,
    position: moves.length > 0 ? await positionAfter(game, from, names(moves)) : undefined,
  };
}

async function submitted(game: Game, { from, moves }: Steps): Promise<Steps> {
  await call('move', { game: game.id, ply: game.moves.length, moves: names(moves) });
  return { from, moves: [] };
}

export function useDraft(game: Game): Draft {
  const storageName = `draft ${game.id}`;
  const [, rerender] = useState({});
  const kept = useRef<Steps>();
  kept.current ??= recall<Steps>(storageName) ?? { from: game.fen, moves: [] };
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const latestGame = useLatest(game);
  const current = (): Steps => {
    const { fen, status } = latestGame.current;
    return kept.current?.from === fen && status === 'playing'
      ? kept.current
      : { from: fen, moves: [] };
  };
  // A quick player on a slow link is ahead of the server, so changes wait their turn.
  const change = (step: (game: Game, steps: Steps) => Promise<Steps>): Promise<Steps> => {
    const done = queue.current.then(async () => {
      const next = (kept.current = await step(latestGame.current, current()));
      remember(storageName, next.moves.length > 0 ? next : undefined);
      rerender({});
      return next;
    });
    queue.current = done.catch(() => undefined);
    return done;
  };
  const steps = current();
  return {
    moves: steps.moves,
    position: steps.position ?? game.position,
    isComplete: isComplete(game, steps),
    add: async (text) =>
      (await change((game, steps) => withMove(game, steps, text))).moves.at(-1) as Move,
    undo: () => change(withoutLast),
    submit: () => change(submitted),
  };
}
