// A Retry in progress: the turn that is being composed, its judgement, and the help that was given.
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { tell } from '../api/connection';
import { variantNamed } from '../api/session';
import type { Position } from '../api/types';
import { useAnswer, useAttempt, useLatest, useLoaded } from '../common/hooks';
import { splitMove } from '../common/notation';
import { namesOf, useDraft } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { pieceText } from '../puzzles/collection';
import type { Exercise } from './address';
import { judge, prepare } from './judge';
import type { Judgement, Task } from './judge';

// What a page keeps, to go on after a reload.
export interface Effort {
  moves: string[];
  hasSeenSolution: boolean;
}

export interface RetryOptions {
  exercise: Exercise;
  // Called once: when it is solved, the solution is shown, or there turns out to be nothing to find.
  onDone?: (isFirstTry: boolean) => void;
  // Called once, if a hint, the solution or a refused attempt spoils the first try.
  onMiss?: () => void;
  resumed?: Effort;
  onEffort?: (effort: Effort) => void;
}

interface Hint {
  text: string;
  square?: string;
  move?: string;
}

export interface Retrying {
  task?: Task; // once it is prepared
  draft: Draft;
  judgement?: Judgement;
  isSolution: boolean; // whether the board shows the solution that was asked for
  hint?: Hint;
  failure?: string;
  play: (text: string) => Promise<boolean>;
  undo?: () => void;
  restart?: () => void;
  askHint?: () => void;
  showSolution?: () => void;
  searchLonger?: () => void;
}

const followsBetter = ({ better }: Task, { moves }: Draft): boolean =>
  moves.every(({ uci }, index) => uci === better[index]?.uci);

// The first hint names the piece, and the second its move.
function hintFor(task: Task, draft: Draft, presses: number): Hint {
  const next = followsBetter(task, draft) ? task.better[draft.moves.length] : undefined;
  if (!next) return { text: 'The engine’s series goes another way. Undo a move.' };
  const square = splitMove(next.uci).from;
  if (presses > 1) return { text: `Play ${next.san}.`, square, move: next.uci };
  return { text: `Move ${pieceText(draft.position.fen, square)}.`, square };
}

function useHint(task: Task | undefined, draft: Draft): [Hint | undefined, () => void] {
  const { fen } = draft.position;
  const [asked, setAsked] = useState({ fen, presses: 0 });
  const presses = asked.fen === fen && !draft.isComplete ? asked.presses : 0;
  const hint = task && presses > 0 ? hintFor(task, draft, presses) : undefined;
  return [hint, () => setAsked({ fen, presses: presses + 1 })];
}

type Judging = Pick<Retrying, 'judgement' | 'failure' | 'searchLonger'>;

function useJudgement(task: Task | undefined, draft: Draft): Judging {
  const attempt = draft.isComplete ? namesOf(draft.moves).join() : '';
  const [patientWith, setPatientWith] = useState<string>();
  const isPatient = patientWith === attempt;
  const { value: judgement, error: failure } = useAnswer(
    () => (task && attempt ? judge(task, draft.moves, isPatient) : undefined),
    [task, attempt, isPatient],
  );
  useLayoutEffect(() => task && (() => tell('stop_analysis')), [task, attempt]);
  const canSearch = judgement?.outcome === 'unsettled' && task?.goal === 'win' && !isPatient;
  const searchLonger = canSearch ? () => setPatientWith(attempt) : undefined;
  return { judgement, failure, searchLonger };
}

// A move that is typed after a whole turn begins a new attempt.
function usePlay(draft: Draft): (text: string) => Promise<void> {
  const isComplete = useLatest(draft.isComplete);
  return async (text) => {
    if (isComplete.current) await draft.clear();
    await draft.add(text);
  };
}

function useReports(isDone: boolean, isMiss: boolean, { onDone, onMiss }: RetryOptions): void {
  const told = useRef({ miss: false, done: false }).current;
  useEffect(() => {
    if (told.done) return;
    if (isMiss && !told.miss) onMiss?.();
    told.miss ||= isMiss;
    told.done = isDone;
    if (isDone) onDone?.(!told.miss);
  }, [isDone, isMiss]);
}

export function useRetry(start: Position, options: RetryOptions): Retrying {
  const { exercise, resumed, onEffort } = options;
  const { value: task, error } = useLoaded(() => prepare(exercise, start));
  const ten_series = exercise.line.ten_series ?? variantNamed(start.variant).ten_series;
  const draft = useDraft({ position: start, ten_series, isOpen: true, isPatient: true });
  const open = task?.obstacle ? undefined : task;
  const judging = useJudgement(open, draft);
  const outcome = judging.judgement?.outcome;
  const [hint, askHint] = useHint(open, draft);
  const [hasSeenSolution, setSeenSolution] = useState(!!resumed?.hasSeenSolution);
  const [refusal, attempt] = useAttempt();
  const play = usePlay(draft);
  const isDone = outcome === 'solved' || hasSeenSolution || !!task?.obstacle;
  useReports(isDone, outcome === 'failed' || hasSeenSolution || !!hint, options);
  const setMoves = (moves: string[]): void =>
    void attempt(() => Promise.all([draft.clear(), ...moves.map(draft.add)]));
  const moves = namesOf(draft.moves);
  useLayoutEffect(() => setMoves(resumed?.moves ?? []), []);
  useEffect(() => onEffort?.({ moves, hasSeenSolution }), [moves.join(), hasSeenSolution]);
  const showSolution = (): void => {
    setSeenSolution(true);
    setMoves(namesOf(open?.better ?? []));
  };
  return {
    ...{ ...judging, task, draft, hint },
    isSolution: hasSeenSolution && !!open && draft.isComplete && followsBetter(open, draft),
    failure: refusal || (error ?? judging.failure),
    play: (text) => attempt(() => play(text)),
    undo: moves.length > 0 ? () => void attempt(draft.undo) : undefined,
    restart: moves.length > 0 || draft.isWaiting ? () => setMoves([]) : undefined,
    askHint: open && !draft.isComplete ? askHint : undefined,
    showSolution: open && showSolution,
  };
}
