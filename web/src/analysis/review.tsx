// Has the engine judge each turn of the main line, and shows where the game turned.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { call, tell } from '../api/connection';
import type { Refusal } from '../api/connection';
import type { EngineLine } from '../api/types';
import { fenFields } from '../common/notation';
import { Failure } from '../common/widgets';
import { messageOf, titleOf } from '../common/wording';
import { advantage } from './score';
import { lineFrom, lineTo } from './tree';
import type { Node, Tree } from './tree';

const FORBIDDEN = 403;
const TURNING_LOSS = 0.35;
const MAX_TURNING_POINTS = 5;

interface Verdict {
  node: Node; // where a turn begins, or the game ends
  advantage: number;
  best?: EngineLine;
  isForced: boolean;
}

interface TurningPoint {
  before: Verdict;
  after: Verdict;
  loss: number;
}

function turnsOf(tree: Tree): Node[] {
  return lineFrom(tree.root).filter(
    (node) => !node.parent || !node.children[0] || fenFields(node.fen).played === 0,
  );
}

// A second line shows whether there was a choice. In a series there nearly always is.
async function judge(tree: Tree, node: Node, isSeries: boolean): Promise<Verdict> {
  const effort = isSeries ? { lines: 1, ms: 700 } : { lines: 2, ms: 250 };
  const report = await call('analyse', { ...lineTo(tree, node), ...effort }).catch(
    (error: Refusal) => {
      if (error.status !== FORBIDDEN) throw error;
    },
  );
  // The position is also that of a game in progress. It takes the value of what followed.
  if (!report) return { node, advantage: 0, isForced: true };
  const { score, lines } = report;
  const { side, size } = fenFields(node.fen);
  return {
    node,
    advantage: advantage(score, side, size),
    best: lines[0],
    isForced: !isSeries && lines.length === 1,
  };
}

const signOf = ({ node }: Verdict): number => (fenFields(node.fen).side === 'white' ? 1 : -1);

// A position is at least as good for its player as what came of it, and after an only move no better.
function withHindsight(verdicts: Verdict[]): Verdict[] {
  let later: Verdict | undefined;
  const revise = (verdict: Verdict, { advantage }: Verdict): Verdict =>
    verdict.isForced || signOf(verdict) * (advantage - verdict.advantage) > 0
      ? { ...verdict, advantage }
      : verdict;
  return verdicts
    .toReversed()
    .map((verdict) => (later = revise(verdict, later ?? verdict)))
    .reverse();
}

function turningPoints(verdicts: Verdict[]): TurningPoint[] {
  const points = verdicts.slice(1).map((after, index) => {
    const before = verdicts[index] as Verdict;
    return { before, after, loss: signOf(before) * (before.advantage - after.advantage) };
  });
  const worst = points
    .filter(({ loss }) => loss >= TURNING_LOSS)
    .sort((a, b) => b.loss - a.loss)
    .slice(0, MAX_TURNING_POINTS);
  return points.filter((point) => worst.includes(point));
}

interface GraphProps {
  verdicts: Verdict[];
  turns: Node[];
  points: TurningPoint[];
  current: Node;
  onChoose: (node: Node) => void;
}

function Graph({ verdicts, turns, points, current, onChoose }: GraphProps): JSX.Element {
  const [width, height] = [300, 70];
  const x = (node: Node): number => (width * turns.indexOf(node)) / Math.max(turns.length - 1, 1);
  const y = (verdict: Verdict): number => (height / 2) * (1 - 0.9 * verdict.advantage);
  const outline = verdicts.map((verdict) => `L${x(verdict.node)} ${y(verdict)}`).join('');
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
      <path d={`M0 ${height}${outline}V${height}Z`} />
      <line class="level" x2={width} y1={height / 2} y2={height / 2} />
      {turns.includes(current) && <line class="here" x1={x(current)} x2={x(current)} y2={height} />}
      {points.map(({ after }, index) => (
        <circle key={index} cx={x(after.node)} cy={y(after)} r={3} />
      ))}
    </svg>
  );
}

// The engine may have chosen the same turn, and seen its fault only afterwards.
function pointText({ before: { node, best } }: TurningPoint, isSeries: boolean): string {
  const { side, number } = fenFields(node.fen);
  const played = lineFrom(node).slice(1);
  const name = isSeries
    ? `${titleOf(side)}'s series ${number}`
    : `${number}${side === 'white' ? '.' : '…'} ${played[0]?.san}`;
  if (!best || best.moves.every((uci, ply) => played[ply]?.uci === uci))
    return `${name} gives ground`;
  return `${name}: better was ${best.san.slice(0, best.moves.length).join(' ')}`;
}

interface Props {
  tree: Tree;
  current: Node;
  isSeries: boolean;
  onChoose: (node: Node) => void;
  onDone: () => void;
}

export function Review({ tree, current, isSeries, onChoose, onDone }: Props): JSX.Element {
  const [turns] = useState(() => turnsOf(tree));
  const [verdicts, setVerdicts] = useState<Verdict[]>([]);
  const [failure, setFailure] = useState('');
  useLayoutEffect(() => () => tell('stop_analysis'), []);
  useEffect(() => {
    const node = turns[verdicts.length];
    if (!node || failure) return onDone();
    judge(tree, node, isSeries).then(
      (verdict) => setVerdicts([...verdicts, verdict]),
      (error) => setFailure(messageOf(error)),
    );
  }, [verdicts, failure]);
  const settled = withHindsight(verdicts);
  const points = turningPoints(settled);
  const isDone = verdicts.length === turns.length;
  return (
    <section class="review stack" aria-label="Review">
      <Graph
        verdicts={settled}
        turns={turns}
        points={points}
        current={current}
        onChoose={onChoose}
      />
      {!isDone && !failure && (
        <progress aria-label="Review" value={verdicts.length} max={turns.length} />
      )}
      <Failure text={failure} />
      {isDone && (
        <h2>{points.length > 0 ? 'Turning points' : 'The engine sees no turning point'}</h2>
      )}
      {points.map((point, index) => (
        <button key={index} class="turning-point" onClick={() => onChoose(point.before.node)}>
          {pointText(point, isSeries)}
        </button>
      ))}
    </section>
  );
}
