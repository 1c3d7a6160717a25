// The engine's live analysis of the position on the board: its lines, scores and evaluation bar.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call, link, tell } from '../api/connection';
import type { Chances, Color, EngineLine, Report } from '../api/types';
import { useLatest } from '../common/hooks';
import type { Answer } from '../common/hooks';
import { fenFields } from '../common/notation';
import { remember, useStore } from '../common/storage';
import { Switch } from '../common/widgets';
import { messageOf } from '../common/wording';
import { lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { playAll } from '../tree/tree-view';
import type { Cursor } from '../tree/use-cursor';

// Beyond this a score is no evaluation: the engine has seen a mate.
const DECISIVE = 25_000;

// And beyond this, in Losing Chess, the endgame tables promise the result.
const SURE = 18_000;

const forWhite = (score: number, side: Color): number => (side === 'white' ? score : -score);

// The points that White may expect, from 0 to 1.
const whiteShare = ({ expected }: Report, side: Color): number =>
  side === 'white' ? expected : 1 - expected;

function chancesText({ win, draw, loss }: Chances, side: Color): string {
  const [white, black] = side === 'white' ? [win, loss] : [loss, win];
  const percent = (thousandths: number): string => `${Math.round(thousandths / 10)}%`;
  return `White ${percent(white)}, draw ${percent(draw)}, Black ${percent(black)}`;
}

function scoreText({ score, mate, chances }: EngineLine, side: Color): string {
  if (mate) return `#${forWhite(mate, side)}`;
  if (chances && Math.abs(score) > SURE) return forWhite(score, side) > 0 ? '1-0' : '0-1';
  if (score < -DECISIVE) return 'allows #';
  const pawns = Math.round(forWhite(score, side) / 10) / 10;
  return `${pawns > 0 ? '+' : ''}${pawns.toFixed(1)}`;
}

const LINES = 3;
const SEARCH_MS = 10_000;
// Long enough that stepping through a game does not start a search at every move.
const PAUSE_MS = 80;

// A socket has one search at a time. The solver's takes this one's place, and must not be stopped.
export function useLiveAnalysis(
  tree: Tree,
  node: Node,
  isWelcome: boolean,
  isSolving: boolean,
): Answer<Report> {
  const isOn = isWelcome && !isSolving;
  const hasGivenWay = useLatest(isSolving);
  const [found, setFound] = useState<Answer<Report> & { node?: Node }>({});
  const { opened } = useStore(link);
  // A layout effect, so that its stop is sent before the solver can be started.
  useLayoutEffect(() => {
    if (!isOn) return;
    let isWanted = true;
    const take = (value: Report): unknown => isWanted && setFound({ node, value });
    const timer = setTimeout(() => {
      call('analyse', { ...lineTo(tree, node), lines: LINES, ms: SEARCH_MS }, take).then(
        take,
        (error) => isWanted && setFound({ node, error: messageOf(error) }),
      );
    }, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
      if (!hasGivenWay.current) tell('stop_analysis');
    };
  }, [node, isOn, opened]);
  return isOn && found.node === node ? found : {};
}

// There are always as many rows, so that the moves below do not jump.
function EngineLines({ cursor, report }: { cursor: Cursor; report?: Report }): JSX.Element {
  const { side } = fenFields(cursor.node.fen);
  return (
    <div class="engine-lines">
      {Array.from({ length: LINES }, (_, index) => report?.lines[index]).map((line, index) => (
        <button
          key={index}
          disabled={!line}
          aria-hidden={!line}
          title={line?.san.join(' ')}
          onClick={() => playAll(cursor, line?.moves ?? [])}
        >
          {line && <strong>{scoreText(line, side)}</strong>} {line?.san.join(' ')}
        </button>
      ))}
    </div>
  );
}

interface PanelProps {
  cursor: Cursor;
  report?: Report;
  hasChances: boolean;
  isOn: boolean;
  onSwitch: (isOn: boolean) => void;
}

export function EnginePanel({
  cursor,
  report,
  hasChances,
  isOn,
  onSwitch,
}: PanelProps): JSX.Element {
  useEffect(() => remember('engine', isOn), [isOn]);
  return (
    <div class="engine stack">
      <div class="row">
        <Switch label="Engine" isOn={isOn} onChange={onSwitch} />
        {report?.lines[0] && (
          <small>
            depth {report.depth}, {report.nodes.toLocaleString()} nodes
          </small>
        )}
      </div>
      {isOn && hasChances && (
        <small title="Fitted to games between equal engines">
          {report?.chances
            ? chancesText(report.chances, fenFields(cursor.node.fen).side)
            : '\u00a0'}
        </small>
      )}
      {isOn && <EngineLines cursor={cursor} report={report} />}
    </div>
  );
}

// It stays where it was until the next report comes.
export function EvaluationBar(props: { fen: string; report?: Report; bottom: Color }): JSX.Element {
  const percent = useRef(50);
  const { side } = fenFields(props.fen);
  if (props.report) percent.current = Math.round(100 * whiteShare(props.report, side));
  return (
    <div
      class={`evaluation ${props.bottom}`}
      role="meter"
      aria-label="White's share"
      aria-valuenow={percent.current}
    >
      <div style={{ height: `${percent.current}%` }} />
    </div>
  );
}
