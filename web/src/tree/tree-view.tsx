// The moves of a tree, and the ways to step through them.
import { Component } from 'preact';
import type { JSX } from 'preact';
import { useCallback, useMemo } from 'preact/hooks';
import { useLatest, useShortcuts } from '../common/hooks';
import { MoveScroller, Stepper } from '../common/widgets';
import { resultSign } from '../common/wording';
import { textOf } from './comment';
import { areAlike, rowsOf } from './rows';
import type { Entry, Row } from './rows';
import { endOf, headerFor } from './tree';
import type { Node, Tree } from './tree';
import type { Cursor } from './use-cursor';

// Deeper variations are indented no further, so that they keep some room.
const MAX_INDENT = 8;

function Comment({ text }: { text?: string }): JSX.Element | null {
  return text ? <span class="comment">{text} </span> : null;
}

interface RowProps {
  row: Row;
  current?: Node; // if it is in this row
  isSeries: boolean;
  onChoose: (node: Node) => void;
}

function MoveButton({ entry, row, current, onChoose }: RowProps & { entry: Entry }): JSX.Element {
  const { node, number, label, mark, score } = entry;
  return (
    <button
      class="move"
      tabIndex={-1}
      data-mark={mark}
      data-repeats
      aria-current={node === current}
      onClick={() => onChoose(node)}
    >
      {row.depth > 0 && number && <span class="number">{number} </span>}
      {label}
      {row.depth === 0 && score && <small class="score" data-score={score} />}
    </button>
  );
}

function MainRow(props: RowProps): JSX.Element {
  const { entries } = props.row;
  const number = entries[0]?.number;
  const isBlacks = !props.isSeries && number?.endsWith('…');
  return (
    <>
      <Comment text={entries[0]?.preface} />
      <div class={`turn ${props.isSeries ? '' : 'paired'} ${isBlacks ? 'second' : ''}`}>
        <span class="number">{number}</span>
        <div>
          {entries.map((entry, index) => (
            <MoveButton key={index} {...props} entry={entry} />
          ))}
        </div>
      </div>
      <Comment text={entries.at(-1)?.comment} />
    </>
  );
}

function VariationRow(props: RowProps): JSX.Element {
  const { depth, opensLine, entries } = props.row;
  return (
    <div
      class={`variation ${opensLine ? 'opens' : ''}`}
      style={{ '--depth': Math.min(depth, MAX_INDENT) }}
    >
      {entries.map((entry) => (
        <>
          <Comment text={entry.preface} />
          <MoveButton {...props} entry={entry} />
          <Comment text={entry.comment} />
        </>
      ))}
    </div>
  );
}

class RowView extends Component<RowProps> {
  override shouldComponentUpdate({ row, current }: RowProps): boolean {
    return current !== this.props.current || !areAlike(row, this.props.row);
  }

  override render(props: RowProps): JSX.Element {
    return props.row.depth > 0 ? <VariationRow {...props} /> : <MainRow {...props} />;
  }
}

interface Props {
  tree: Tree;
  revision: number; // changes whenever the tree does
  current: Node;
  isSeries: boolean;
  onChoose: (node: Node) => void;
}

export function TreeView({ tree, revision, current, isSeries, onChoose }: Props): JSX.Element {
  const { root } = tree;
  const latest = useLatest(onChoose);
  const choose = useCallback((node: Node) => latest.current(node), []);
  const rows = useMemo(() => rowsOf(root, isSeries), [root, revision]);
  const { result } = useMemo(() => headerFor(tree, root), [root, revision]);
  return useMemo(() => {
    const place = rows.findIndex(({ entries }) => entries.some(({ node }) => node === current));
    return (
      <MoveScroller current={`${place} ${current.fen}`}>
        <Comment text={textOf(root.comment)} />
        {rows.length === 0 && <p class="quiet">Make a move, or import a game under Study.</p>}
        {rows.map((row, index) => (
          <RowView
            key={row.entries[0]?.node}
            row={row}
            current={index === place ? current : undefined}
            isSeries={isSeries}
            onChoose={choose}
          />
        ))}
        {result !== '*' && <p class="result">{resultSign(result)}</p>}
      </MoveScroller>
    );
  }, [rows, current]);
}

// It stops at a move that is refused.
export async function playAll(cursor: Cursor, moves: string[]): Promise<void> {
  for (const move of moves) if (!(await cursor.play(move))) return;
}

// The next branch, up or down, of the nearest fork.
function sibling(node: Node, step: number): Node {
  let branch = node;
  while (branch.parent && branch.parent.children.length < 2) branch = branch.parent;
  return branch.parent?.children[branch.parent.children.indexOf(branch) + step] ?? node;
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
  useShortcuts({ ArrowUp: () => go(sibling(node, -1)), ArrowDown: () => go(sibling(node, 1)) });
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
