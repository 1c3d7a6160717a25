// The course of a series puzzle. Any mate will do, and the server's rules say what is one. In a mate
// in two series, the server's solver judges the first series, the key, and chooses the defence.
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { KeyReply, Position } from '../api/types';
import { useAnswer, useAttempt } from '../common/hooks';
import type { Answer } from '../common/hooks';
import { sanOf } from '../common/wording';
import { namesOf, useDraft } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { spelled } from '../review/address';
import { markSolved } from './collection';
import type { Puzzle } from './collection';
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

// The stored key is proved already, and gets the stored defence.
async function findReply(puzzle: Puzzle, key: Draft): Promise<Reply> {
  const line = { variant: puzzle.variant, fen: key.position.fen, ten_series: false };
  const { defence = [] } = puzzle;
  const reply: KeyReply =
    namesOf(key.moves).join() === puzzle.moves.join()
      ? { verdict: 'win', moves: defence, san: sanOf(await spelled(line, defence)).split(' ') }
      : await call('defend', { ...line, ms: JUDGING_MS });
  return { ...reply, position: await call('position', { ...line, moves: reply.moves }) };
}

// A key keeps its reply, so that a lost connection does not change the defence in mid-series.
function useReply(puzzle: Puzzle, key: Draft, isDue: boolean): Answer<Reply> {
  const replies = useRef(new Map<string, Reply>());
  const ask = async (): Promise<Reply> => {
    const name = namesOf(key.moves).join();
    const reply = replies.current.get(name) ?? (await findReply(puzzle, key));
    if (reply.verdict !== 'unknown') replies.current.set(name, reply);
    return reply;
  };
  return useAnswer(() => (isDue ? ask() : undefined), [isDue, key.position]);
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

export function useSeriesPuzzle(puzzle: Puzzle, start: Position): SeriesProgress {
  const { moves, defence, mate = [] } = puzzle;
  const key = useDraft({ position: start, ten_series: false, isOpen: true });
  const needsReply = !!defence && key.isComplete && key.position.result === '*';
  const answer = useReply(puzzle, key, needsReply);
  const won = answer.value?.verdict === 'win' ? answer.value : undefined;
  const second = useDraft({ position: won?.position ?? start, ten_series: false, isOpen: !!won });
  const draft = won ? second : key;
  const played = [...namesOf(key.moves), ...(won?.moves ?? []), ...namesOf(second.moves)];
  const place = { position: draft.position, played, isKey: !!defence && !won };
  const { hint, ask } = useHints([moves, [...moves, ...(defence ?? []), ...mate]], place);
  const [solution, setSolution] = useState<'unseen' | 'showing' | 'seen'>('unseen');
  const [failure, attempt] = useAttempt();
  const stage =
    needsReply && !won ? stageOfKey(answer) : stageOf(start, draft, solution !== 'unseen');
  useEffect(() => {
    if (stage === 'solved') markSolved(puzzle.id);
  }, [stage]);
  useEffect(() => {
    if (solution !== 'showing' || !won || namesOf(key.moves).join() !== moves.join()) return;
    setSolution('seen');
    void attempt(() => playAfresh(second, mate));
  }, [solution, won]);
  const goBack = (step: () => Promise<unknown>) => () => {
    if (solution === 'showing') setSolution('seen');
    void attempt(step);
  };
  return {
    key,
    reply: answer.value,
    draft,
    played,
    stage,
    hint,
    failure: failure || (answer.error ?? ''),
    play: (text) => attempt(() => draft.add(text)),
    undo: goBack(second.moves.length > 0 ? second.undo : key.undo),
    restart: goBack(() => Promise.all([second.clear(), key.clear()])),
    askHint: () => void (stage === 'open' && attempt(ask)),
    showSolution: () => {
      setSolution('seen');
      void attempt(() => playAfresh(key, moves).then(() => setSolution('showing')));
    },
  };
}
