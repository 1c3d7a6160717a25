// Asks the server whether a series is safe, and keeps the answer while its position stands.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Color, Line, Safety, Series } from '../api/types';
import { messageOf } from '../common/wording';

const SEARCH_MS = 2000;

export const THIS_SERIES = 'This series';
export const AS_IT_STANDS = 'As it stands, the position';

export interface SafetyQuestion {
  line: Line;
  color: Color; // the side that fears mate
  subject: string; // what the answer calls that which it judges
}

interface Answered {
  question?: SafetyQuestion;
  safety?: Safety;
  error?: string;
  shown?: Series; // the threat that the board shows
}

export interface SafetyCheck extends Answered {
  isSearching: boolean;
  ask: (question: SafetyQuestion) => void;
  show: (threat: Series) => void;
}

// The answer is dropped when `place` changes.
export function useSafety(place: unknown): SafetyCheck {
  const [state, setState] = useState<Answered & { place?: unknown }>({});
  const wanted = useRef<SafetyQuestion>();
  useLayoutEffect(
    () => () => {
      wanted.current = undefined;
      setState({});
    },
    [place],
  );
  const ask = (question: SafetyQuestion): void => {
    const take = (answer: Answered): unknown =>
      wanted.current === question && setState({ ...answer, question, place });
    wanted.current = question;
    take({});
    call('safety', { ...question.line, color: question.color, ms: SEARCH_MS }).then(
      (safety) => take({ safety, shown: safety.verdict === 'mate' ? safety : undefined }),
      (error) => take({ error: messageOf(error) }),
    );
  };
  const current = state.place === place ? state : {};
  return {
    ...current,
    isSearching: !!current.question && !current.safety && !current.error,
    ask,
    show: (threat) => setState({ ...state, shown: threat === state.shown ? undefined : threat }),
  };
}
