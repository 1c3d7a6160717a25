import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call, link, tell } from '../api/connection';
import type { Color, Report } from '../api/types';
import type { Answer } from '../common/hooks';
import { fenFields } from '../common/notation';
import { useStore } from '../common/store';
import { messageOf } from '../common/wording';
import { scoreText } from './score';
import { lineTo } from './tree';
import type { Node, Tree } from './tree';

const LINES = 3;
const SEARCH_MS = 10_000;
// Long enough that stepping through a game does not start a search at every move.
const PAUSE_MS = 80;

export function useLiveAnalysis(tree: Tree, node: Node, isOn: boolean): Answer<Report> {
  const [found, setFound] = useState<Answer<Report> & { node?: Node }>({});
  const { opened } = useStore(link);
  useEffect(() => {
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
      tell('stop_analysis');
    };
  }, [node, isOn, opened]);
  return isOn && found.node === node ? found : {};
}

interface LinesProps {
  node: Node;
  report?: Report;
  onPlay: (moves: string[]) => void;
}

// There are always as many rows, so that the moves below do not jump.
export function EngineLines({ node, report, onPlay }: LinesProps): JSX.Element {
  const { side } = fenFields(node.fen);
  return (
    <div class="engine-lines">
      {Array.from({ length: LINES }, (_, index) => report?.lines[index]).map((line, index) => (
        <button
          key={index}
          disabled={!line}
          aria-hidden={!line}
          title={line?.san.join(' ')}
          onClick={() => line && onPlay(line.moves)}
        >
          {line && <strong>{scoreText(line, side)}</strong>} {line?.san.join(' ')}
        </button>
      ))}
    </div>
  );
}

export function EvaluationBar({
  advantage,
  bottom,
}: {
  advantage: number;
  bottom: Color;
}): JSX.Element {
  const percent = Math.round(50 + 50 * advantage);
  return (
    <div
      class={`evaluation ${bottom}`}
      role="meter"
      aria-label="White's share"
      aria-valuenow={percent}
    >
      <div style={{ height: `${percent}%` }} />
    </div>
  );
}
