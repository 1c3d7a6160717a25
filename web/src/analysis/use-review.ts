// Has the engine judge each turn of the main line and, in Losing Chess, the solver check its marks.
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { call, tell } from '../api/connection';
import type { Refusal } from '../api/connection';
import type { JudgedTurn, Proved, Report } from '../api/types';
import { fenFields } from '../common/notation';
import { messageOf } from '../common/wording';
import { lineFrom, lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { isBesideMark, prove } from './proofs';

const FORBIDDEN = 403;

export interface Progress {
  turns: Node[];
  reports: (Report | null)[];
  judged?: JudgedTurn[];
  proofs: (Proved | null)[];
  isDone: boolean;
  failure?: string;
}

// Where each turn begins, and where the game ends.
function turnsOf(tree: Tree): Node[] {
  return lineFrom(tree.root).filter(
    (node) => !node.parent || !node.children[0] || fenFields(node.fen).played === 0,
  );
}

// There is no answer on a position that is also that of a game in progress.
function unlessForbidden(error: Refusal): null {
  if (error.status !== FORBIDDEN) throw error;
  return null;
}

async function judge(
  tree: Tree,
  { turns, reports }: Progress,
  proofs?: Progress['proofs'],
): Promise<JudgedTurn[]> {
  const findings = reports.map((report) => report && { score: report.score, moves: report.moves });
  return (await call('review', { ...lineTo(tree, turns.at(-1) as Node), findings, proofs })).turns;
}

async function advance(
  tree: Tree,
  progress: Progress,
  isSeries: boolean,
): Promise<Partial<Progress>> {
  const { turns, reports, judged, proofs } = progress;
  const [unsearched, unproved] = [turns[reports.length], turns[proofs.length]];
  if (unsearched) {
    const search = call('analyse', {
      ...lineTo(tree, unsearched),
      lines: 1,
      ms: isSeries ? 700 : 250,
    });
    return { reports: [...reports, await search.catch(unlessForbidden)] };
  }
  if (!judged) return { judged: await judge(tree, progress), isDone: isSeries };
  if (!unproved) return { judged: await judge(tree, progress, proofs), isDone: true };
  const proof = prove(lineTo(tree, unproved), isBesideMark(judged, proofs.length));
  return { proofs: [...proofs, await proof.catch(unlessForbidden)] };
}

export function useReview(tree: Tree, isSeries: boolean, onDone: () => void): Progress {
  const [progress, setProgress] = useState<Progress>(() => ({
    turns: turnsOf(tree),
    reports: [],
    proofs: [],
    isDone: false,
  }));
  useLayoutEffect(() => () => tell('stop_analysis'), []);
  useEffect(() => {
    if (progress.isDone) return onDone();
    void advance(tree, progress, isSeries)
      .catch((error) => ({ failure: messageOf(error), isDone: true }))
      .then((news) => setProgress({ ...progress, ...news }));
  }, [progress]);
  return progress;
}
