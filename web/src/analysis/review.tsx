// Has the engine judge each turn of the main line, and shows where the game turned.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { call, tell } from '../api/connection';
import type { Refusal } from '../api/connection';
import type { JudgedTurn, Report } from '../api/types';
import { fenFields } from '../common/notation';
import { Failure } from '../common/widgets';
import { messageOf, titleOf } from '../common/wording';
import { whiteShare } from './score';
import { lineFrom, lineTo } from './tree';
import type { Node, Tree } from './tree';

const FORBIDDEN = 403;
const SIGNS = { inaccuracy: '?!', mistake: '?', blunder: '??' };

// Where each turn begins, and where the game ends.
function turnsOf(tree: Tree): Node[] {
  return lineFrom(tree.root).filter(
    (node) => !node.parent || !node.children[0] || fenFields(node.fen).played === 0,
  );
}

// There is no report on a position that is also that of a game in progress.
function search(tree: Tree, node: Node, isSeries: boolean): Promise<Report | null> {
  return call('analyse', { ...lineTo(tree, node), lines: 1, ms: isSeries ? 700 : 250 }).catch(
    (error: Refusal) => {
      if (error.status !== FORBIDDEN) throw error;
      return null;
    },
  );
}

async function judge(tree: Tree, end: Node, reports: (Report | null)[]): Promise<JudgedTurn[]> {
  const findings = reports.map((report) => report && { score: report.score, moves: report.moves });
  return (await call('review', { ...lineTo(tree, end), findings })).turns;
}

interface GraphProps {
  turns: Node[];
  reports: (Report | null)[];
  judged?: JudgedTurn[];
  current: Node;
  onChoose: (node: Node) => void;
}

function Graph({ turns, reports, judged, current, onChoose }: GraphProps): JSX.Element {
  const [width, height] = [300, 70];
  const x = (index: number): number => (width * index) / Math.max(turns.length - 1, 1);
  const points = reports.map((report, index) => {
    const turn = judged?.[index - 1];
    const { side } = fenFields((turns[index] as Node).fen);
    const share = turn?.eval?.expected ?? (report ? whiteShare(report, side) : 0.5);
    return { x: x(index), y: height * (0.95 - 0.9 * share), isMarked: !!turn?.mark };
  });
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
      <path d={`M0 ${height}${outline}V${height}Z`} />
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

// The engine may have chosen the same turn, and seen its fault only afterwards.
function faultText({ better, misses_win }: JudgedTurn, report?: Report | null): string {
  const moves = report?.lines[0]?.san.slice(0, better.length).join(' ');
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
  const [turns] = useState(() => turnsOf(tree));
  const [reports, setReports] = useState<(Report | null)[]>([]);
  const [judged, setJudged] = useState<JudgedTurn[]>();
  const [failure, setFailure] = useState('');
  useLayoutEffect(() => () => tell('stop_analysis'), []);
  useEffect(() => {
    if (judged || failure) return onDone();
    const node = turns[reports.length];
    const step = node
      ? search(tree, node, isSeries).then((report) => setReports([...reports, report]))
      : judge(tree, turns.at(-1) as Node, reports).then(setJudged);
    step.catch((error) => setFailure(messageOf(error)));
  }, [reports, judged, failure]);
  const hasMarks = judged?.some(({ mark }) => mark);
  return (
    <section class="review stack" aria-label="Review">
      <Graph
        turns={turns}
        reports={reports}
        judged={judged}
        current={current}
        onChoose={onChoose}
      />
      {!judged && !failure && (
        <progress aria-label="Review" value={reports.length} max={turns.length} />
      )}
      <Failure text={failure} />
      {judged && <h2>{hasMarks ? 'Turning points' : 'The engine sees no turning point'}</h2>}
      {judged?.map((turn, index) => {
        const node = turns[index] as Node;
        return (
          turn.mark && (
            <button key={index} class="turning-point" onClick={() => onChoose(node)}>
              {turnName(node, isSeries)}
              {SIGNS[turn.mark]} {faultText(turn, reports[index])}
            </button>
          )
        );
      })}
    </section>
  );
}
