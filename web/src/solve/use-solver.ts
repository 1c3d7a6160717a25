// What the proofs and tables say of a Losing position, joined with what a search of it has found.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { call, tell } from '../api/connection';
import { variantNamed } from '../api/session';
import type { Knowledge, SolverReport, Value, Verdict } from '../api/types';
import { useAnswer, usePatientCalls } from '../common/hooks';
import { useStore } from '../common/storage';
import { messageOf } from '../common/wording';
import { lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { tablesInUse } from './tables';

export function bareValue(verdict: Verdict): Value {
  return {
    verdict,
    wins_in: null,
    at_least: false,
    needs_tables: false,
    proof_nodes: null,
    table: null,
  };
}

// A look-up ignores the game's repetitions, so after one its verdict is in doubt.
export const needsSearch = ({ verdict, has_repeats }: Knowledge): boolean =>
  verdict === 'unknown' || has_repeats;

// A search heeds repetitions, so its verdicts replace all that were looked up.
function withReport(knowledge: Knowledge, report: SolverReport): Knowledge {
  const { verdict, wins_in, at_least, needs_tables, proof_nodes, standings, move: best } = report;
  const value = { verdict, wins_in, at_least, needs_tables, proof_nodes, table: null };
  const verdictOf = (uci: string): Verdict =>
    uci === best ? verdict : (standings.find(({ move }) => move === uci)?.verdict ?? 'unknown');
  const moves = knowledge.moves
    .map(({ uci, san }) => ({ uci, san, ...bareValue(verdictOf(uci)) }))
    .sort((a, b) => Number(b.uci === best) - Number(a.uci === best));
  return { ...knowledge, ...value, moves, has_repeats: false };
}

export const LONGEST_SEARCH_MS = 60_000;

export interface Search {
  node: Node;
  ms: number;
  isRunning: boolean;
  isStopped?: boolean; // by the user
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

// A search ends when its position is left, and begins again after a break in the connection.
function useSearch(tree: Tree, node: Node): Pick<Solver, 'search' | 'start' | 'stop'> {
  const [search, setSearch] = useState<Search>();
  const wanted = useRef<Search>();
  const { begin, abandon } = usePatientCalls();
  const start = (ms: number): void => {
    abandon();
    const own = (wanted.current = { node, ms, isRunning: true, elapsed: 0 });
    const show = (news: Partial<Search>): unknown =>
      wanted.current === own && setSearch({ ...own, ...news });
    const end = (news: Partial<Search>): void => {
      show({ ...news, isRunning: false });
      if (wanted.current === own) wanted.current = undefined;
    };
    let began: number | undefined;
    show({});
    begin()('solve', { ...lineTo(tree, node), ms }, (report) =>
      show({ report, elapsed: performance.now() - (began ??= performance.now()) }),
    ).then(
      (report) => end({ report }),
      (error) => end({ error: messageOf(error) }),
    );
  };
  const stop = (): void => {
    if (wanted.current) tell('stop_analysis');
    wanted.current = undefined;
    abandon();
    setSearch((last) => (last?.isRunning ? { ...last, isRunning: false, isStopped: true } : last));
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

// Answers for some positions without asking the server, as from a puzzle's own solution.
export type Book = (node: Node) => Knowledge | undefined;

export function useSolver(tree: Tree, node: Node, book?: Book): Solver {
  const { search, start, stop } = useSearch(tree, node);
  const proved =
    search?.isRunning || search?.report?.verdict === 'unknown' ? undefined : search?.report;
  const hasSolver = variantNamed(tree.variant).solver;
  const booked = useMemo(() => book?.(node), [node]);
  // The server keeps a search's proof, so the position is then looked up again.
  const { value = booked, error } = useAnswer(
    () => (booked || !hasSolver ? undefined : call('look_up', lineTo(tree, node))),
    [node, proved, useStore(tablesInUse)],
  );
  const knowledge = useMemo(
    () => (value && proved && needsSearch(value) ? withReport(value, proved) : value),
    [value, proved],
  );
  return { knowledge, search, failure: search?.error ?? error, start, stop };
}
