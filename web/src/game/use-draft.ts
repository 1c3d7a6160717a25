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
  undo: () => Promise<void>;
  submit: () => Promise<void>;
}

function isComplete(game: Game, { position }: Steps): boolean {
  return (
    !!position &&
    (position.side !== game.position.side || position.result !== '*' || !!position.draw_claim)
  );
}

export function useDraft(game: Game): Draft {
  const storageName = `draft ${game.id}`;
  const [, rerender] = useState({});
  const kept = useRef<Steps>();
  kept.current ??= recall<Steps>(storageName) ?? { from: game.fen, moves: [] };
  const latestGame = useLatest(game);

  const current = (): Steps => {
    const { fen, status } = latestGame.current;
    return kept.current?.from === fen && status === 'playing'
      ? kept.current
      : { from: fen, moves: [] };
  };
  const keep = (steps: Steps): void => {
    kept.current = steps;
    remember(storageName, steps.moves.length > 0 ? steps : undefined);
    rerender({});
  };
  const positionAfter = (from: string, moves: string[]): Promise<Position> =>
    call('position', { variant: game.variant, ten_series: game.ten_series, fen: from, moves });
  const names = (moves: Move[]): string[] => moves.map((move) => move.uci);

  const steps = current();
  return {
    moves: steps.moves,
    position: steps.position ?? game.position,
    isComplete: isComplete(game, steps),
    add: async (text) => {
      const before = current();
      if (isComplete(game, before))
        throw new Error('The series is complete: submit it, or undo a move.');
      const position = await positionAfter(before.from, [...names(before.moves), text]);
      const move = position.last as Move;
      keep({ from: before.from, moves: [...before.moves, move], position });
      return move;
    },
    undo: async () => {
      const { from, moves: all } = current();
      const moves = all.slice(0, -1);
      keep({
        from,
        moves,
        position: moves.length > 0 ? await positionAfter(from, names(moves)) : undefined,
      });
    },
    submit: async () => {
      const { from, moves } = current();
      await call('move', {
        game: game.id,
        ply: latestGame.current.moves.length,
        moves: names(moves),
      });
      if (kept.current?.from === from) keep({ from, moves: [] });
    },
  };
}
