// An exercise in progress. Outside the series games, Black's forced moves play themselves.
import { useRef, useState } from 'preact/hooks';
import { Refusal, call, pause } from '../api/connection';
import { variantNamed } from '../api/session';
import type { Line, Move, Position } from '../api/types';
import { useAnswer, useAttempt, usePatientCalls } from '../common/hooks';
import { readPieces, splitMove } from '../common/notation';
import { playMoveSound } from '../common/sound';
import { namesOf } from '../common/use-draft';
import type { Exercise } from './lesson';

const MOVE_PAUSE_MS = 450;
const BAD_REQUEST = 400;

export interface Practice {
  position?: Position;
  moves: Move[];
  stage: 'own' | 'reply' | 'solved' | 'failed';
  isShown: boolean; // whether the moves are those of "Show me"
  refusal: string;
  play: (uci: string) => Promise<unknown>;
  reset?: () => void;
  demonstrate: () => void;
}

function stageOf(position?: Position, exercise?: Exercise): Practice['stage'] {
  if (!position?.last) return 'own';
  if (exercise?.isSolved(position)) return 'solved';
  if (position.result !== '*') return 'failed';
  if (position.side === 'white') return 'own';
  return position.legal.length === 1 && !variantNamed(position.variant).series ? 'reply' : 'failed';
}

// The server writes SAN for legal moves alone.
function sanOfTry(uci: string, fen = ''): string {
  const { from, to } = splitMove(uci);
  const pieces = readPieces(fen);
  const letter = pieces.get(from)?.toUpperCase() ?? '';
  if (letter === 'P') return from[0] === to[0] ? to : `${from[0]}x${to}`;
  return letter + (pieces.has(to) ? 'x' : '') + to;
}

function explainRefusal(error: unknown, move: string, fen?: string): never {
  if (!(error instanceof Refusal) || error.status !== BAD_REQUEST) throw error;
  const cause = error.message.replace(`${move}: `, '');
  throw new Error(`${sanOfTry(move, fen)} is not allowed: ${cause}.`);
}

export function usePractice(start: Line, exercise?: Exercise): Practice {
  const first = useAnswer(() => exercise && call('position', start), []).value;
  // A ref, since moves follow one another faster than the page is drawn.
  const line = useRef<Position[]>([]);
  const [, redraw] = useState({});
  const [isShown, setShown] = useState(false);
  const [refusal, attempt, clearRefusal] = useAttempt();
  const { begin, abandon, isWaiting } = usePatientCalls();
  const played = (): Move[] => line.current.map(({ last }) => last as Move);
  const playOn = async (move: string, ask: typeof call): Promise<void> => {
    const next = await ask('position', { ...start, moves: [...namesOf(played()), move] }).catch(
      (error) => explainRefusal(error, move, line.current.at(-1)?.fen ?? start.fen),
    );
    line.current = [...line.current, next];
    redraw({});
    playMoveSound(next.last?.san ?? '');
    if (stageOf(next, exercise) === 'reply')
      await pause(MOVE_PAUSE_MS).then(() => playOn(next.legal[0]?.uci ?? '', ask));
  };
  const reset = (): void => {
    abandon();
    line.current = [];
    setShown(false);
    clearRefusal();
    redraw({});
  };
  const show = async (ask: typeof call): Promise<void> => {
    setShown(true);
    for (const move of exercise?.solution.split(' ') ?? [])
      await pause(MOVE_PAUSE_MS).then(() => playOn(move, ask));
  };
  const position = line.current.at(-1) ?? first;
  return {
    ...{ position, isShown, refusal },
    moves: played(),
    stage: stageOf(position, exercise),
    play: (uci) => attempt(() => playOn(uci, begin())),
    reset: position?.last || isWaiting || isShown ? reset : undefined,
    demonstrate: () => {
      reset();
      void attempt(() => show(begin()));
    },
  };
}
