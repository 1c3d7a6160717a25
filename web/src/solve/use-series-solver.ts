// The solver of the series games, at the board's position.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { link, solveSeries, tell } from '../api/connection';
import type { SeriesSolution } from '../api/types';
import { useStore } from '../common/storage';
import { messageOf } from '../common/wording';
import { lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';

const GLANCE_MS = 1000;
// Long enough that playing through a series does not start a search at every move.
const PAUSE_MS = 200;

interface Attempt {
  node: Node;
  ms: number;
  isRunning: boolean;
  isStopped?: boolean;
  solution?: SeriesSolution;
  error?: string;
}

export interface SeriesSolver extends Partial<Attempt> {
  start: (ms: number) => void;
  stop: () => void;
}

// While it is on, it gives each position a glance. A search ends when its position is left.
export function useSeriesSolver(tree: Tree, node: Node, isOn: boolean): SeriesSolver {
  const [attempt, setAttempt] = useState<Attempt>();
  const wanted = useRef<Attempt>();
  const timer = useRef<number>();
  const start = (ms: number, pause = 0): void => {
    const own = (wanted.current = { node, ms, isRunning: true });
    const end = (news: Partial<Attempt>): void => {
      if (wanted.current !== own) return;
      wanted.current = undefined;
      setAttempt({ ...own, ...news, isRunning: false });
    };
    setAttempt(own);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      solveSeries({ ...lineTo(tree, node), ms }).then(
        (solution) => end({ solution }),
        (error) => end({ error: messageOf(error) }),
      );
    }, pause);
  };
  const stop = (): void => {
    clearTimeout(timer.current);
    if (!wanted.current) return;
    tell('stop_analysis');
    setAttempt({ ...wanted.current, isRunning: false, isStopped: true });
    wanted.current = undefined;
  };
  useLayoutEffect(() => {
    if (isOn && !(attempt?.node === node && attempt.solution)) start(GLANCE_MS, PAUSE_MS);
    return stop;
  }, [node, isOn, useStore(link).opened]);
  return { ...(attempt?.node === node ? attempt : {}), start, stop };
}
