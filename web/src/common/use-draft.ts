// A series that is being composed. Nobody else learns of it until it is submitted.
import { useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { isOver } from '../api/types';
import type { Move, Position } from '../api/types';
import { useLatest, usePatientCalls } from './hooks';
import { playMoveSound } from './sound';
import { recall, remember } from './storage';
import { announce } from './widgets';
import { spokenMove } from './wording';

// Where the series begins.
export interface DraftOrigin {
  position: Position;
  ten_series: boolean;
  isOpen: boolean; // whether there is a series to compose
  storageName?: string; // for a draft that survives a reload
  resumed?: Steps; // for one that its owner has kept
  isPatient?: boolean; // moves then wait out a break in the connection, and `clear` drops them
}

export interface Steps {
  from: string; // the FEN at which the series begins
  moves: Move[];
  position?: Position;
}

export interface Draft {
  from: string; // the FEN at which it begins
  moves: Move[];
  position: Position;
  isComplete: boolean;
  isWaiting: boolean; // whether a patient draft has a change on its way
  add: (text: string) => Promise<void>;
  undo: () => Promise<unknown>;
  clear: () => Promise<unknown>;
  submit: (send: (moves: string[]) => Promise<unknown>) => Promise<unknown>;
}

export const namesOf = (moves: Move[]): string[] => moves.map((move) => move.uci);

function isComplete(origin: DraftOrigin, { position }: Steps): boolean {
  return !!position && (position.side !== origin.position.side || isOver(position));
}

type Origin = DraftOrigin & { ask: typeof call };

function positionAfter({ position, ten_series, ask }: Origin, moves: string[]): Promise<Position> {
  return ask('position', { variant: position.variant, ten_series, fen: position.fen, moves });
}

async function withMove(origin: Origin, steps: Steps, text: string): Promise<Steps> {
  if (isComplete(origin, steps))
    throw new Error('The series is complete: undo a move to change it.');
  const position = await positionAfter(origin, [...namesOf(steps.moves), text]);
  const move = position.last as Move;
  playMoveSound(move.san);
  announce(spokenMove(move.san));
  return { from: steps.from, moves: [...steps.moves, move], position };
}

async function stepsOf(origin: Origin, moves: Move[]): Promise<Steps> {
  const position = moves.length > 0 ? await positionAfter(origin, namesOf(moves)) : undefined;
  return { from: origin.position.fen, moves, position };
}

export function useDraft(origin: DraftOrigin): Draft {
  const { storageName } = origin;
  const [, rerender] = useState({});
  const kept = useRef(storageName ? recall<Steps>(storageName) : origin.resumed);
  const patient = usePatientCalls();
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const latest = useLatest(origin);
  const current = (): Steps => {
    const { position, isOpen } = latest.current;
    return kept.current?.from === position.fen && isOpen
      ? kept.current
      : { from: position.fen, moves: [] };
  };
  // A quick player on a slow link is ahead of the server, so changes wait their turn.
  const change = (step: (origin: Origin, steps: Steps) => Promise<Steps>): Promise<void> => {
    const ask = origin.isPatient ? patient.begin() : call;
    const done = queue.current.then(async () => {
      const next = (kept.current = await step({ ...latest.current, ask }, current()));
      if (storageName) remember(storageName, next.moves.length > 0 ? next : undefined);
      rerender({});
    });
    queue.current = done.catch(() => undefined);
    return done;
  };
  const steps = current();
  return {
    from: steps.from,
    moves: steps.moves,
    position: steps.position ?? origin.position,
    isComplete: isComplete(origin, steps),
    isWaiting: patient.isWaiting,
    add: (text) => change((origin, steps) => withMove(origin, steps, text)),
    undo: () => change((origin, { moves }) => stepsOf(origin, moves.slice(0, -1))),
    clear: () => {
      patient.abandon();
      return change((origin) => stepsOf(origin, []));
    },
    submit: (send) =>
      change(async (origin, steps) => {
        if (!isComplete(origin, steps)) return steps;
        await send(namesOf(steps.moves));
        return { from: steps.from, moves: [] };
      }),
  };
}
