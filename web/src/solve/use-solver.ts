// What is known of a Losing position, and the search that may settle it.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { call, tell } from '../api/connection';
import type { Knowledge, SolverReport } from '../api/types';
import { useAnswer } from '../common/hooks';
import { messageOf } from '../common/wording';
import { lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { needsSearch, withReport } from './knowledge';

export const LONGEST_SEARCH_MS = 60_000;

export interface Search {
  node: Node;
  ms: number;
  isRunning: boolean;
  report?: SolverReport; // none while it waits for an engine
  elapsed: number; // since the first report
  error?: string;
}

export interface Solver {
  knowledge?: Knowledge;
  search?: Search; // the latest of this position
  failure?: string;
  start: (ms: number) => void;
  stop: () => void;
}

// A search ends when its position is left.
function useSearch(tree: Tree, node: Node): Pick<Solver, 'search' | 'start' | 'stop'> {
  const [search, setSearch] = useState<Search>();
  const wanted = useRef<Search>();
  const start = (ms: number): void => {
    const own = (wanted.current = { node, ms, isRunning: true, elapsed: 0 });
    const show = (news: Partial<Search>): unknown =>
      wanted.current === own && setSearch({ ...own, ...news });
    let began: number | undefined;
    show({});
    call('solve', { ...lineTo(tree, node), ms }, (report) =>
      show({ report, elapsed: performance.now() - (began ??= performance.now()) }),
    ).then(
      (report) => show({ report, isRunning: false }),
      (error) => show({ error: messageOf(error), isRunning: false }),
    );
  };
  const stop = (): void => {
    if (wanted.current) tell('stop_analysis');
    wanted.current = undefined;
    setSearch((last) => last && { ...last, isRunning: false });
  };
  useLayoutEffect(
    () => () => {
      stop();
      setSearch(undefined);
    },
    [node],
  );
  return { search: search?.node === node ? search : undefined, start, stop };
}

// Knows some positions without asking the server.
export type Book = (node: Node) => Knowledge | undefined;

export function useSolver(tree: Tree, node: Node, book?: Book): Solver {
  const { search, start, stop } = useSearch(tree, node);
  const proved =
    search?.isRunning || search?.report?.verdict === 'unknown' ? undefined : search?.report;
  const booked = useMemo(() => book?.(node), [node]);
  // The server keeps a search's proof, so the position is then looked up again.
  const { value = booked, error } = useAnswer(
    () => (booked ? undefined : call('look_up', lineTo(tree, node))),
    [node, proved],
  );
  const knowledge = useMemo(
    () => (value && proved && needsSearch(value) ? withReport(value, proved) : value),
    [value, proved],
  );
  return { knowledge, search, failure: search?.error ?? error, start, stop };
}
