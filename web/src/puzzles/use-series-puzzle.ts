// The course of a series puzzle. Any mate will do, and the server's rules say what is one. In a mate
// in two series, the server's solver judges the first series, the key, and chooses the defence.
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { isAbort, tell } from '../api/connection';
import type { call } from '../api/connection';
import type { KeyReply, Position } from '../api/types';
import { useAttempt, usePatientCalls } from '../common/hooks';
import type { Answer } from '../common/hooks';
import { fenFields } from '../common/notation';
import { namesOf, useDraft } from '../common/use-draft';
import type { Draft, Steps } from '../common/use-draft';
import { messageOf, sanOf } from '../common/wording';
import { spelled } from '../review/address';
import { lineFrom, moveOf } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { markSolved } from './collection';
import type { Puzzle } from './collection';
import { markShown, useKeptMoves, wasShown } from './effort';
import { useHints } from './series-hints';
import type { Hint } from './series-hints';

const JUDGING_MS = 20_000;

export type Stage = 'open' | 'judging' | 'unsettled' | 'escaped' | 'failed' | 'solved' | 'shown';

export interface Reply extends KeyReply {
  position: Position; // after the defence
}

export interface SeriesProgress {
  key: Draft;
  reply?: Reply;
  draft: Draft; // of the series that is being played
  played: string[]; // all moves from the start
  stage: Stage;
  hint?: Hint;
  failure: string;
  play: (text: string) => Promise<boolean>;
  undo: () => void;
  restart: () => void;
  askHint: () => void;
  showSolution: () => void;
}

interface Resumed {
  key?: Steps;
  reply?: Reply;
  second?: Steps;
}

function stepsOf(series: Node[] = []): Steps | undefined {
  const from = series[0]?.parent?.fen;
  return from ? { from, moves: series.map(moveOf), position: series.at(-1)?.position } : undefined;
}

// Parts the moves that were left on the board into their series. A defence is kept only with a key
// that wins.
function resumedFrom({ root }: Tree): Resumed {
  const series: Node[][] = [];
  for (const node of lineFrom(root).slice(1)) {
    (series[fenFields(node.parent?.fen ?? '').number - fenFields(root.fen).number] ??= []).push(
      node,
    );
  }
  const [key, defence, second] = series.map(stepsOf);
  const reply: Reply | undefined = defence?.position && {
    verdict: 'win',
    moves: namesOf(defence.moves),
    san: defence.moves.map(({ san }) => san),
    position: defence.position,
  };
  return { key, reply, second };
}

// The stored key is proved already, and gets the stored defence.
async function findReply(puzzle: Puzzle, key: Draft, ask: typeof call): Promise<Reply> {
  const line = { variant: puzzle.variant, fen: key.position.fen, ten_series: false };
  const { defence = [] } = puzzle;
  const reply: KeyReply =
    namesOf(key.moves).join() === puzzle.moves.join()
      ? { verdict: 'win', moves: defence, san: sanOf(await spelled(line, defence, ask)).split(' ') }
      : await ask('defend', { ...line, ms: JUDGING_MS });
  return { ...reply, position: await ask('position', { ...line, moves: reply.moves }) };
}

// A key keeps its reply, so that neither a lost connection nor a reload changes the defence.
function useReply(puzzle: Puzzle, key: Draft, isDue: boolean, resumed?: Reply): Answer<Reply> {
  const name = isDue ? namesOf(key.moves).join() : '';
  const [replies] = useState(() => new Map(resumed && [[name, resumed]]));
  const [answer, setAnswer] = useState<Answer<Reply> & { name: string }>();
  const { begin, abandon } = usePatientCalls();
  useLayoutEffect(() => {
    if (!name || replies.has(name)) return;
    findReply(puzzle, key, begin()).then(
      (value) => {
        if (value.verdict !== 'unknown') replies.set(name, value);
        setAnswer({ name, value });
      },
      (error) => isAbort(error) || setAnswer({ name, error: messageOf(error) }),
    );
    return () => {
      abandon();
      tell('stop_analysis');
      setAnswer(undefined);
    };
  }, [name]);
  return replies.has(name) ? { value: replies.get(name) } : answer?.name === name ? answer : {};
}

function stageOfKey({ value, error }: Answer<Reply>): Stage {
  if (!value) return error ? 'unsettled' : 'judging';
  return value.verdict === 'unknown' ? 'unsettled' : 'escaped';
}

function stageOf(start: Position, draft: Draft, hasSeenSolution: boolean): Stage {
  if (!draft.isComplete) return 'open';
  if (draft.position.result !== (start.side === 'white' ? '1-0' : '0-1')) return 'failed';
  return hasSeenSolution ? 'shown' : 'solved';
}

const playAfresh = (draft: Draft, moves: string[]): Promise<unknown> =>
  Promise.all([draft.clear(), ...moves.map(draft.add)]);

const useSeries = (position: Position, isOpen: boolean, resumed?: Steps): Draft =>
  useDraft({ position, ten_series: false, isOpen, resumed, isPatient: true });

export function useSeriesPuzzle(puzzle: Puzzle, tree: Tree): SeriesProgress {
  const { id, moves, defence, mate = [] } = puzzle;
  const start = tree.root.position as Position;
  const [resumed] = useState(() => resumedFrom(tree));
  const key = useSeries(start, true, resumed.key);
  const needsReply = !!defence && key.isComplete && key.position.result === '*';
  const answer = useReply(puzzle, key, needsReply, resumed.reply);
  const won = answer.value?.verdict === 'win' ? answer.value : undefined;
  const second = useSeries(won?.position ?? start, !!won, resumed.second);
  const draft = won ? second : key;
  const played = [...namesOf(key.moves), ...(won?.moves ?? []), ...namesOf(second.moves)];
  const place = { position: draft.position, played, isKey: !!defence && !won };
  const { hint, ask } = useHints([moves, [...moves, ...(defence ?? []), ...mate]], place);
  const [isMateDue, setMateDue] = useState(false); // while the solution awaits its defence
  const [failure, attempt] = useAttempt();
  const stage = needsReply && !won ? stageOfKey(answer) : stageOf(start, draft, wasShown(id));
  const hasStoredKey = !!won && namesOf(key.moves).join() === moves.join();
  useKeptMoves(id, played);
  useEffect(() => {
    if (stage === 'solved') markSolved(id);
  }, [stage]);
  useLayoutEffect(() => {
    if (!isMateDue || !hasStoredKey) return;
    setMateDue(false);
    void attempt(() => playAfresh(second, mate));
  }, [isMateDue, hasStoredKey]);
  const goBack = (step: () => Promise<unknown>) => () => {
    setMateDue(false);
    void attempt(step);
  };
  return {
    ...{ key, draft, played, stage, hint },
    reply: answer.value,
    failure: failure || (answer.error ?? ''),
    play: (text) => attempt(() => draft.add(text)),
    undo: goBack(second.moves.length > 0 || second.isWaiting ? second.undo : key.undo),
    restart: goBack(() => Promise.all([second.clear(), key.clear()])),
    askHint: () => void (stage === 'open' && attempt(ask)),
    showSolution: () => {
      markShown(id);
      setMateDue(false);
      const showKey = (): Promise<unknown> => Promise.all([second.clear(), playAfresh(key, moves)]);
      void attempt(showKey).then(setMateDue);
    },
  };
}
