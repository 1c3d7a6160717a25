// The review of the board's main line, which writes its marks into the tree.
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { Refusal, call, link } from '../api/connection';
import { variantNamed } from '../api/session';
import type { Line, ReviewProgress } from '../api/types';
import { useLatest } from '../common/hooks';
import { useStore } from '../common/storage';
import { announce } from '../common/widgets';
import { messageOf } from '../common/wording';
import type { Notebook } from '../studies/notebook';
import { endOf, lineTo, treeFromPgn } from '../tree/tree';
import type { Tree } from '../tree/tree';
import { fieldsOf, graftReview, listed } from './annotation';
import { mainTurns } from './turns';
import type { Turn } from './turns';

// A series takes longer to choose than a move, for which the server's default is enough.
const SERIES_MS = 700;

export interface Reviewing {
  isRunning: boolean; // the live engine waits meanwhile
  start?: () => void; // unless there is nothing to review
  stop: () => void;
  progress?: ReviewProgress;
  failure?: string;
  turns: Turn[]; // of the main line as it is now
  threat: string[]; // the mate that the series before the cursor allows
}

// The line is fixed when a review is asked for, so edits cannot move its verdicts to other moves.
interface Request {
  tree: Tree;
  line: Line;
}

async function reviewedTree(
  line: Line,
  onProgress: (progress: ReviewProgress) => void,
): Promise<Tree> {
  const ms = variantNamed(line.variant).series ? SERIES_MS : undefined;
  const { pgn } = await call('review', { ...line, ms }, onProgress);
  return treeFromPgn(await call('read_pgn', { pgn }));
}

interface Run {
  progress?: ReviewProgress;
  failure?: string;
  isOver?: boolean;
}

// It starts again when a lost connection is back.
function useRun(request: Request | undefined, onReviewed: (reviewed: Tree) => void): Run {
  const [run, setRun] = useState<Run & { request?: Request }>({});
  const { opened } = useStore(link);
  const current = run.request === request ? run : {};
  useEffect(() => {
    if (!request || current.isOver) return;
    let isWanted = true;
    const show = (news: Run): unknown => isWanted && setRun({ request, ...news });
    reviewedTree(request.line, (progress) => show({ progress }))
      .then((reviewed) => isWanted && onReviewed(reviewed))
      .then(
        () => show({ isOver: true }),
        (error) => {
          const isCutOff = error instanceof Refusal && !link.value.isOpen;
          show(isCutOff ? {} : { isOver: true, failure: messageOf(error) });
        },
      );
    return () => (isWanted = false);
  }, [request, opened]);
  // A layout effect, so that the stop is sent before the next request.
  useLayoutEffect(() => request && stopReview, [request]);
  return current;
}

function stopReview(): void {
  call('stop_analysis', { only: 'review' }).catch(() => undefined);
}

// The board calls it once, so a review goes on while its panel is hidden.
export function useReview(notebook: Notebook): Reviewing {
  const { tree, revision, wantsReview, cursor } = notebook;
  const latest = useLatest(notebook);
  const [asked, setAsked] = useState<Request>();
  const request = asked?.tree === tree ? asked : undefined;
  const { progress, failure, isOver } = useRun(request, (reviewed) => {
    const { edit, study, tree: open } = latest.current;
    if (open !== tree) return;
    const isOnlyEdit = wantsReview && !study.isKept;
    edit(() => graftReview(tree.root, reviewed.root));
    study.label.isReview = isOnlyEdit;
    announce('The review is complete.');
  });
  const start = (): void => setAsked({ tree, line: lineTo(tree, endOf(tree.root)) });
  const hasMoves = !!tree.root.children[0];
  // Once for each tree, so that a review stays stopped or undone.
  useLayoutEffect(() => (wantsReview && hasMoves ? start() : setAsked(undefined)), [tree]);
  return {
    isRunning: !!request && !isOver,
    start: hasMoves ? start : undefined,
    stop: () => setAsked(undefined),
    progress,
    failure,
    turns: useMemo(() => mainTurns(tree), [tree, revision, endOf(tree.root)]),
    threat: listed(fieldsOf(cursor.node)?.mate),
  };
}
