// The review on the analysis board: its graph and turning points, and the verdict at the cursor.
import type { JSX } from 'preact';
import type { ReviewProgress } from '../api/types';
import { useAnswer } from '../common/hooks';
import { fenFields } from '../common/notation';
import { Failure } from '../common/widgets';
import { sanOf, titleOf } from '../common/wording';
import { studyAddress } from '../studies/address';
import type { Notebook } from '../studies/notebook';
import { isOnMainLine, pathTo } from '../tree/tree';
import { retryAddress, spelled } from './address';
import { Graph } from './graph';
import type { GraphPoint } from './graph';
import { queueRetries } from './retry-page';
import {
  exerciseOf,
  faultText,
  isReviewed,
  isTurningPoint,
  throwsWin,
  turnAt,
  turnName,
} from './turns';
import type { Turn } from './turns';
import type { Reviewing } from './use-review';

interface PanelProps {
  notebook: Notebook;
  review: Reviewing;
}

type TurnProps = PanelProps & { turn: Turn };

// A board that is not saved is found only by the page's own address.
function boardAddress({ study, chapter }: Notebook): string {
  if (!study.isKept) return location.href;
  return studyAddress(study.label) + (study.label.isBoard ? '' : `/${chapter.id}`);
}

// It leads back to this board, after that turn.
function addressOfRetry(notebook: Notebook, turn: Turn): string {
  const board = new URL(boardAddress(notebook), location.href);
  if (isOnMainLine(turn.last)) board.searchParams.set('ply', String(pathTo(turn.last).length));
  return retryAddress(exerciseOf(notebook.tree, turn), board.pathname + board.search);
}

function RetryLink({ notebook, review, turn }: TurnProps): JSX.Element {
  const queue = (): void =>
    queueRetries(review.turns.filter(isTurningPoint).map((each) => addressOfRetry(notebook, each)));
  return (
    <a
      class="button"
      aria-label={`Retry ${turnName(turn)}`}
      href={addressOfRetry(notebook, turn)}
      onClick={queue}
      onAuxClick={queue}
    >
      Retry
    </a>
  );
}

function Fault({ turn }: { turn: Turn }): JSX.Element {
  return (
    <>
      <strong data-mark={turn.glyph?.nag}>
        {turnName(turn)}
        {turn.glyph?.sign}
      </strong>{' '}
      {faultText(turn)}
    </>
  );
}

function ReviewGraph({ notebook: { tree, cursor }, review }: PanelProps): JSX.Element {
  const { turns, progress } = review;
  // The start has no comment to hold its score.
  const points: GraphPoint[] = progress
    ? progress.graph.map((value) => ({ share: value === null ? undefined : value / 1000 }))
    : [
        { share: turns[0]?.share },
        ...turns.map(({ share, glyph }) => ({ share, nag: glyph?.nag })),
      ];
  const nodes = [tree.root, ...turns.map(({ last }) => last)];
  return (
    <Graph
      points={points}
      current={nodes.indexOf(turnAt(tree, cursor.node)?.last ?? tree.root)}
      onChoose={(index) => cursor.go(nodes[index] ?? cursor.node)}
    />
  );
}

function Progress({ progress }: { progress?: ReviewProgress }): JSX.Element {
  const doing = progress?.stage === 'prove' ? 'Looking for proofs…' : 'Judging the moves…';
  return (
    <div class="grow">
      <progress aria-label="Review" value={progress?.done ?? 0} max={progress?.total ?? 1} />
      <small>{progress ? doing : 'Waiting for a free engine…'}</small>
    </div>
  );
}

// Says which part of the main line has no review.
function coverageText(turns: Turn[]): string {
  const missing = turns.filter((turn) => !isReviewed(turn));
  const [first] = missing;
  if (turns.length === 0) return 'There are no moves to review yet.';
  if (!first) return turns.some(isTurningPoint) ? '' : 'The review marks no turning point.';
  if (missing.length === turns.length)
    return 'A review marks the mistakes of the main line, and lets you retry them.';
  const more = missing.length > 1 ? ` and ${missing.length - 1} more` : '';
  return `Part of the main line is not reviewed: ${turnName(first)}${more}.`;
}

function TurningPoint(props: TurnProps): JSX.Element {
  const { turn, notebook } = props;
  return (
    <li class={`turning-point ${throwsWin(turn) ? 'thrown' : ''}`}>
      <button
        aria-current={notebook.cursor.node === turn.last}
        onClick={() => notebook.cursor.go(turn.last)}
      >
        <Fault turn={turn} />
      </button>
      <RetryLink {...props} />
    </li>
  );
}

// The graph, the progress and the turning points.
export function ReviewPanel(props: PanelProps): JSX.Element {
  const { turns, isRunning, progress, failure, start, stop } = props.review;
  const points = turns.filter(isTurningPoint);
  const isWhole = turns.length > 0 && turns.every(isReviewed);
  const coverage = isRunning ? '' : coverageText(turns);
  return (
    <section class="review stack" aria-label="Review">
      {(progress || turns.some(isReviewed)) && <ReviewGraph {...props} />}
      {coverage && <p>{coverage}</p>}
      <div class="review-controls">
        {isRunning && <Progress progress={progress} />}
        <button
          class={isRunning ? '' : isWhole ? 'grow' : 'grow primary'}
          aria-disabled={!isRunning && !start}
          onClick={isRunning ? stop : start}
        >
          {isRunning ? 'Stop' : isWhole ? 'Review again' : 'Review'}
        </button>
      </div>
      <Failure text={failure} />
      {points.length > 0 && <h2>Turning points</h2>}
      <ul>
        {points.map((turn) => (
          <TurningPoint key={turn.last} {...props} turn={turn} />
        ))}
      </ul>
    </section>
  );
}

// What the review says of the turn at the cursor, with its Retry. It stands under the move list.
export function TurnVerdict(props: PanelProps): JSX.Element | null {
  const { tree, cursor } = props.notebook;
  const turn = turnAt(tree, cursor.node);
  const { value: mate } = useAnswer(
    () => turn && spelled({ variant: tree.variant, fen: turn.last.fen }, turn.mate),
    [turn?.last, turn?.mate.join()],
  );
  if (!turn || !isTurningPoint(turn)) return null;
  return (
    <div class="turn-verdict" role="status">
      <p class="grow">
        <Fault turn={turn} />
        {mate?.[0] && (
          <span class="allowed-mate">
            {titleOf(fenFields(turn.last.fen).side)} mates by {sanOf(mate)}
          </span>
        )}
      </p>
      <RetryLink {...props} turn={turn} />
    </div>
  );
}
