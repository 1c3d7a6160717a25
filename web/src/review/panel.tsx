// Asks the server to review the main line, shows where the game turned, and offers to retry a win.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { call, tell } from '../api/connection';
import type { JudgedTurn, ReviewGraph, ReviewProgress, ReviewResult } from '../api/types';
import { fenFields } from '../common/notation';
import { Failure } from '../common/widgets';
import { messageOf, titleOf } from '../common/wording';
import type { Notebook } from '../studies/notebook';
import type { Reviewing } from './use-review';
import { addressFor } from '../tree/load';
import { endOf, lineFrom, lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';

// A series takes longer to choose than a move, for which the server's default is enough.
const SERIES_MS = 700;
const SIGNS = { inaccuracy: '?!', mistake: '?', blunder: '??' };

interface ReviewState {
  progress?: ReviewProgress;
  result?: ReviewResult;
  failure?: string;
}

function useReview(tree: Tree, isSeries: boolean, onDone: () => void): ReviewState {
  const [state, setState] = useState<ReviewState>({});
  useLayoutEffect(() => () => tell('stop_analysis'), []);
  useEffect(() => {
    const line = { ...lineTo(tree, endOf(tree.root)), ms: isSeries ? SERIES_MS : undefined };
    void call('review', line, (progress) => setState({ progress }))
      .then(
        (result) => setState({ result }),
        (error) => setState((old) => ({ ...old, failure: messageOf(error) })),
      )
      .then(onDone);
  }, []);
  return state;
}

// Where each turn begins, and where the game ends.
function turnsOf(tree: Tree): Node[] {
  return lineFrom(tree.root).filter(
    (node) => !node.parent || !node.children[0] || fenFields(node.fen).played === 0,
  );
}

interface GraphProps {
  turns: Node[];
  graph?: ReviewGraph;
  judged?: JudgedTurn[];
  current: Node;
  onChoose: (node: Node) => void;
}

function Graph({ turns, graph = [], judged, current, onChoose }: GraphProps): JSX.Element {
  const [width, height] = [300, 70];
  const x = (index: number): number => (width * index) / Math.max(turns.length - 1, 1);
  const y = (thousandths: number): number => height * (0.95 - (0.9 * thousandths) / 1000);
  const points = graph
    .slice(0, turns.length)
    .flatMap((value, index) =>
      value === null ? [] : [{ x: x(index), y: y(value), isMarked: !!judged?.[index - 1]?.mark }],
    );
  const outline = points.map((point) => `L${point.x} ${point.y}`).join('');
  const here = x(turns.indexOf(current));
  const choose = (event: JSX.TargetedMouseEvent<SVGSVGElement>): void => {
    const box = event.currentTarget.getBoundingClientRect();
    const node = turns[Math.round(((event.clientX - box.left) / box.width) * (turns.length - 1))];
    if (node) onChoose(node);
  };
  return (
    <svg
      class="graph"
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label="Evaluation through the game"
      onClick={choose}
    >
      <path d={`M${points[0]?.x ?? 0} ${height}${outline}V${height}Z`} />
      <line class="level" x2={width} y1={height / 2} y2={height / 2} />
      {turns.includes(current) && <line class="here" x1={here} x2={here} y2={height} />}
      {points.map(
        (point, index) => point.isMarked && <circle key={index} cx={point.x} cy={point.y} r={3} />,
      )}
    </svg>
  );
}

function turnName(node: Node, isSeries: boolean): string {
  const { side, number } = fenFields(node.fen);
  return isSeries
    ? `${titleOf(side)}'s series ${number}`
    : `${number}${side === 'white' ? '.' : '…'} ${node.children[0]?.san}`;
}

// Where there is a retry, the winning move is not given away. The engine may have chosen the same
// turn, and seen its fault only afterwards.
function faultText(turn: JudgedTurn, better: string[] = []): string {
  const { misses_win, throws_win, after } = turn;
  if (throws_win) return `throws away a proved win, and ${after === 'draw' ? 'draws' : 'loses'}`;
  const moves = better.join(' ');
  if (!moves) return 'gives ground';
  return misses_win ? `misses a forced win by ${moves}` : `better was ${moves}`;
}

interface Props {
  tree: Tree;
  current: Node;
  isSeries: boolean;
  onChoose: (node: Node) => void;
  onDone: () => void;
}

export function Review({ tree, current, isSeries, onChoose, onDone }: Props): JSX.Element {
  const [reviewed] = useState(() => turnsOf(tree));
  // An edit may since have deleted some of these turns, or put others in their place.
  const mainLine = new Set(lineFrom(tree.root));
  const turns = reviewed.filter((node) => mainLine.has(node));
  const isWhole = turns.length === reviewed.length;
  const { progress, result, failure } = useReview(tree, isSeries, onDone);
  const isRunning = !result && !failure;
  const marked = result?.turns.slice(0, turns.length - 1);
  const hasMarks = marked?.some(({ mark }) => mark);
  return (
    <section class="review stack" aria-label="Review">
      <Graph
        turns={turns}
        graph={(result ?? progress)?.graph}
        judged={marked}
        current={current}
        onChoose={onChoose}
      />
      {isRunning && (
        <progress aria-label="Review" value={progress?.done ?? 0} max={reviewed.length} />
      )}
      {isRunning && progress?.stage === 'prove' && <small>Looking for proofs…</small>}
      <Failure text={failure} />
      {!isWhole && <p>The main line has changed. Review it again to judge the new moves.</p>}
      {marked && (hasMarks || isWhole) && (
        <h2>{hasMarks ? 'Turning points' : 'The engine sees no turning point'}</h2>
      )}
      {marked?.map((turn, index) => {
        const node = turns[index] as Node;
        const name = turnName(node, isSeries);
        return (
          turn.mark && (
            <div key={index} class={`turning-point ${turn.throws_win ? 'thrown' : ''}`}>
              <button onClick={() => onChoose(node)}>
                {name}
                {SIGNS[turn.mark]} {faultText(turn, result?.better_san[index])}
              </button>
              {turn.before === 'win' && (
                <a
                  class="button primary"
                  aria-label={`Retry ${name}`}
                  href={addressFor('/solve/train', tree, node)}
                >
                  Retry
                </a>
              )}
            </div>
          )
        );
      })}
    </section>
  );
}

interface PanelProps {
  notebook: Notebook;
  review: Reviewing;
}

// The graph, the progress and the turning points.
export function ReviewPanel({ review }: PanelProps): JSX.Element {
  return <p>{review.isRunning}</p>;
}

// What the review says of the turn at the cursor, with its Retry. It stands under the move list.
export function TurnVerdict({ review }: PanelProps): JSX.Element {
  return <p>{review.isRunning}</p>;
}
