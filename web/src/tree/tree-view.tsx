import type { JSX } from 'preact';
import { fenFields } from '../common/notation';
import { MoveScroller } from '../common/widgets';
import { lineFrom } from './tree';
import type { Node } from './tree';

const GLYPHS = ['', '!', '?', '!!', '??', '!?', '?!'];

interface Props {
  current: Node;
  isSeries: boolean;
  onChoose: (node: Node) => void;
}

// The number to write before a move, if any.
function numberBefore(fenBefore: string, isSeries: boolean, opensLine: boolean): string {
  const { side, number, played } = fenFields(fenBefore);
  const opensTurn = isSeries ? played === 0 : side === 'white';
  return opensTurn ? `${number}.` : opensLine ? `${number}…` : '';
}

function Comment({ text }: { text?: string }): JSX.Element | null {
  const shown = text?.replace(/\[%[^\]]*\]/g, '').trim();
  return shown ? <span class="comment">{shown} </span> : null;
}

function Variation({ first, ...props }: Props & { first: Node }): JSX.Element {
  const parts: JSX.Element[] = [];
  let opensLine = true;
  for (const node of lineFrom(first)) {
    const number = numberBefore(node.parent?.fen ?? '', props.isSeries, opensLine);
    const others = node.parent?.children[0] === node ? node.parent.children.slice(1) : [];
    parts.push(
      <>
        <Comment text={node.preface} />
        <button
          class="move"
          tabIndex={-1}
          aria-current={node === props.current}
          onClick={() => props.onChoose(node)}
        >
          {number && <span class="number">{number} </span>}
          {node.san}
          {node.nags?.map((nag) => GLYPHS[nag])}
        </button>
        <Comment text={node.comment} />
        {others.map((other) => (
          <div key={other.uci} class="variation">
            <Variation {...props} first={other} />
          </div>
        ))}
      </>,
    );
    opensLine = others.length > 0;
  }
  return <>{parts}</>;
}

export function TreeView({ root, ...props }: Props & { root: Node }): JSX.Element {
  const first = root.children[0];
  return (
    <MoveScroller current={props.current}>
      <Comment text={root.comment} />
      {first ? (
        <Variation {...props} first={first} />
      ) : (
        <p class="quiet">Make a move, or import a game below.</p>
      )}
    </MoveScroller>
  );
}
