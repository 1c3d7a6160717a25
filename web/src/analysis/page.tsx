// The analysis board: a tree of moves with its controls, beside the engine and the review.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import type { EngineLine } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { useLoaded, useShortcuts, useTitle } from '../common/hooks';
import { fenFields, opposite } from '../common/notation';
import { useKeptAddress } from '../common/router';
import { recall } from '../common/storage';
import { Failure, PageFailure } from '../common/widgets';
import { positionText } from '../common/wording';
import { SolverLink } from '../solve/widgets';
import { addressFor, openAddress } from '../tree/load';
import type { Source } from '../tree/load';
import { isOnMainLine, makeMainLine, remove } from '../tree/tree';
import type { Node } from '../tree/tree';
import { TreeStepper, TreeView } from '../tree/tree-view';
import { useCursor } from '../tree/use-cursor';
import type { Cursor } from '../tree/use-cursor';
import { EnginePanel, EvaluationBar, useLiveAnalysis } from './engine';
import { ImportExport } from '../studies/import-export';
import { Review } from '../review/panel';

// The next branch, up or down, of the nearest fork.
function sibling(node: Node, step: number): Node {
  let branch = node;
  while (branch.parent && branch.parent.children.length < 2) branch = branch.parent;
  return branch.parent?.children[branch.parent.children.indexOf(branch) + step] ?? node;
}

interface NavigatorProps {
  root: Node;
  cursor: Cursor;
  isSeries: boolean;
  onFlip: () => void;
  children: ComponentChildren; // further buttons
}

function Navigator({ root, cursor, isSeries, onFlip, children }: NavigatorProps): JSX.Element {
  const { node, go, play } = cursor;
  const { parent } = node;
  const change = (edit: (node: Node) => void, then: Node) => () => {
    edit(node);
    go(then);
  };
  useShortcuts({ ArrowUp: () => go(sibling(node, -1)), ArrowDown: () => go(sibling(node, 1)) });
  return (
    <>
      <TreeView root={root} current={node} isSeries={isSeries} onChoose={go} />
      <TreeStepper root={root} cursor={cursor} onFlip={onFlip} />
      <MoveInput onMove={play} />
      <div class="actions">
        {children}
        <button
          title="Make this the main line"
          disabled={isOnMainLine(node)}
          onClick={change(makeMainLine, node)}
        >
          Main line
        </button>
        <button
          title="Delete this move and all after it"
          disabled={!parent}
          onClick={change(remove, parent ?? node)}
        >
          Delete
        </button>
      </div>
    </>
  );
}

// Whether the engine has found that the series which led here allows mate.
function isThreat(node: Node, best?: EngineLine): boolean {
  return best?.mate === 1 && !!node.parent && fenFields(node.fen).played === 0;
}

function Study(props: Source & { onMove: (node: Node) => void }): JSX.Element {
  const { tree, isGame = false } = props;
  const variant = variantNamed(tree.variant);
  const isSeries = variant.series;
  const cursor = useCursor(tree);
  const { node, position } = cursor;
  const [bottom, setBottom] = useState(props.bottom ?? 'white');
  const [usesEngine, setUsesEngine] = useState(recall<boolean>('engine') ?? true);
  const [review, setReview] = useState({ count: isGame ? 1 : 0, isRunning: isGame });
  const { value: report, error } = useLiveAnalysis(tree, node, usesEngine && !review.isRunning);
  const best = report?.lines[0];
  const threat = isSeries && isThreat(node, best) ? best : undefined;
  useKeptAddress(isGame ? undefined : addressFor('/analysis', tree, node));
  useEffect(() => props.onMove(node), [node]);
  return (
    <>
      <Board
        fen={node.fen}
        position={position}
        orientation={bottom}
        player={fenFields(node.fen).side}
        lastMove={node.uci}
        arrows={numberedArrows(best?.moves ?? [], threat ? 'threat' : 'engine')}
        onMove={cursor.play}
      >
        {usesEngine && <EvaluationBar fen={node.fen} report={report} bottom={bottom} />}
      </Board>
      <div class="panel card stack">
        <EnginePanel
          cursor={cursor}
          report={report}
          hasChances={variant.chances}
          isOn={usesEngine}
          onSwitch={setUsesEngine}
        />
        {variant.solver && <SolverLink tree={tree} node={node} />}
        <p class="status">{position ? positionText(position, isSeries) : '\u00a0'}</p>
        {threat && (
          <p class="threat-card" role="status">
            <strong>This series allows mate:</strong> {threat.san.join(' ')}
          </p>
        )}
        <Failure text={cursor.failure ?? error} />
        <Navigator
          root={tree.root}
          cursor={cursor}
          isSeries={isSeries}
          onFlip={() => setBottom(opposite(bottom))}
        >
          <button
            disabled={!tree.root.children[0] || review.isRunning}
            onClick={() => setReview({ count: review.count + 1, isRunning: true })}
          >
            Review
          </button>
        </Navigator>
        {review.count > 0 && (
          <Review
            key={review.count}
            tree={tree}
            current={node}
            isSeries={isSeries}
            onChoose={cursor.go}
            onDone={() => setReview((old) => ({ ...old, isRunning: false }))}
          />
        )}
      </div>
    </>
  );
}

export function AnalysisPage(): JSX.Element {
  useTitle('Analysis');
  const { value: addressed, error } = useLoaded(openAddress);
  const [imported, setImported] = useState<Source>();
  const [node, setNode] = useState<Node>();
  const source = imported ?? addressed;
  if (!source) return <PageFailure text={error} />;
  const { tree } = source;
  return (
    <div class="table study">
      <h1 class="unseen">Analysis</h1>
      <Study key={tree} {...source} onMove={setNode} />
      <ImportExport
        tree={tree}
        node={node ?? tree.root}
        onLoad={(loaded) => setImported({ tree: loaded })}
      />
    </div>
  );
}
