// The moves of a tree, and the buttons that step through them.
import type { JSX } from 'preact';
import { fenFields } from '../common/notation';
import { MoveScroller, Stepper } from '../common/widgets';
import { endOf, lineFrom } from './tree';
import type { Node } from './tree';
import type { Cursor } from './use-cursor';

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

interface StepperProps {
  root: Node;
  cursor: Cursor;
  onward?: string; // the move to play where the line ends
  onFlip: () => void;
}

export function TreeStepper({ root, cursor, onward, onFlip }: StepperProps): JSX.Element {
  const { node, go, play } = cursor;
  const [parent, next] = [node.parent, node.children[0]];
  return (
    <Stepper
      flip={onFlip}
      first={parent && (() => go(root))}
      back={parent && (() => go(parent))}
      next={next ? () => go(next) : onward ? () => void play(onward) : undefined}
      last={next && (() => go(endOf(node)))}
    />
  );
}
