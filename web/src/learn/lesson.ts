// A lesson on the rules, and its exercise in progress. The learner has White, and Black's forced
// moves play themselves.
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Line, Position } from '../api/types';
import { useAnswer, useAttempt } from '../common/hooks';
import { readPieces } from '../common/notation';
import { playMoveSound } from '../common/sound';

interface Exercise {
  task: string;
  solution: string; // White's moves; a reply is played whenever it is forced
  isSolved: (position: Position) => boolean;
}

export interface Lesson {
  title: string;
  text: JSX.Element;
  fen?: string; // the variant's start if not given
  exercise?: Exercise;
}

export const wins = (position: Position): boolean => position.result === '1-0';
export const holds = (letter: string) => (position: Position) =>
  [...readPieces(position.fen).values()].includes(letter);

const REPLY_MS = 450;
const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, REPLY_MS));

export interface Practice {
  position?: Position;
  isSolved: boolean;
  canMove: boolean;
  isBusy: boolean;
  failure: string;
  play: (uci: string) => Promise<void> | undefined;
  reset: () => void;
  demonstrate: () => void;
}

export function usePractice(start: Line, exercise?: Exercise): Practice {
  const first = useAnswer(() => exercise && call('position', start), []).value;
  const [reached, setReached] = useState<Position>();
  const [isBusy, setBusy] = useState(false);
  const moves = useRef<string[]>([]);
  const [failure, attempt, clearFailure] = useAttempt();
  const playOn = async (move: string): Promise<void> => {
    const next = await call('position', { ...start, moves: [...moves.current, move] });
    moves.current.push(move);
    setReached(next);
    playMoveSound(next.last?.san ?? '');
    const [reply, other] = next.legal;
    if (next.side === 'black' && reply && !other && !exercise?.isSolved(next))
      await pause().then(() => playOn(reply.uci));
  };
  const whileBusy = (action: () => Promise<void>): Promise<void> => {
    setBusy(true);
    return attempt(action).then(() => setBusy(false));
  };
  const reset = (): void => {
    moves.current = [];
    setReached(undefined);
    clearFailure();
  };
  const demonstrate = (): Promise<void> =>
    whileBusy(async () => {
      reset();
      for (const move of exercise?.solution.split(' ') ?? [])
        await pause().then(() => playOn(move));
    });
  const play: Practice['play'] = (uci) => (isBusy ? undefined : whileBusy(() => playOn(uci)));
  const position = reached ?? first;
  const isSolved = !!reached && !!exercise?.isSolved(reached);
  const canMove = position?.side === 'white' && position.result === '*' && !isSolved;
  return { position, isSolved, canMove, isBusy, failure, play, reset, demonstrate };
}
