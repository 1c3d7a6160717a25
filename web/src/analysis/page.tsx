import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { useSession, variantNamed } from '../api/session';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { announce } from '../common/announcer';
import { useAnswer, useAttempt, useShortcuts, useTitle } from '../common/hooks';
import { fenFields, opposite } from '../common/notation';
import { addressOf, navigate } from '../common/router';
import { playMoveSound } from '../common/sound';
import { recall, remember } from '../common/storage';
import { Choice, Failure, Stepper, Switch } from '../common/widgets';
import { messageOf, positionText, spokenMove } from '../common/wording';
import { EngineLines, EvaluationBar, useLiveAnalysis } from './engine';
import { Exchange } from './exchange';
import { openAddress } from './load';
import type { Opening } from './load';
import { Review } from './review';
import { advantage } from './score';
import { childFor, isOnMainLine, lineFrom, lineTo, makeMainLine, remove } from './tree';
import type { Node, Tree } from './tree';
import { TreeView } from './tree-view';

const MAX_ADDRESS = 4000;
// Browsers limit how often the address may change.
const ADDRESS_PAUSE_MS = 400;

// Keeps the line in the page's address, so that it survives a reload and can be shared.
function useAddress(tree: Tree, node: Node, isKept: boolean): void {
  useEffect(() => {
    const { variant, root } = tree;
    const fen = root.fen === variantNamed(variant).start ? undefined : root.fen;
    const whole = addressOf('/analysis', {
      variant,
      fen,
      moves: lineTo(tree, node).moves.join(' '),
    });
    const address =
      whole.length < MAX_ADDRESS ? whole : addressOf('/analysis', { variant, fen: node.fen });
    const timer = setTimeout(() => {
      if (isKept && location.pathname === '/analysis') history.replaceState(null, '', address);
    }, ADDRESS_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [node]);
}

// Moves through the branches of the nearest fork, for the keyboard.
function sibling(node: Node, step: number): Node {
  let branch = node;
  while (branch.parent && branch.parent.children.length < 2) branch = branch.parent;
  return branch.parent?.children[branch.parent.children.indexOf(branch) + step] ?? node;
}

interface StudyProps extends Opening {
  onMove: (node: Node) => void;
}

function Study({
  tree,
  bottom: firstBottom = 'white',
  isGame = false,
  onMove,
}: StudyProps): JSX.Element {
  const { variants } = useSession();
  const isSeries = variantNamed(tree.variant).series;
  const endOf = (from: Node): Node => lineFrom(from).at(-1) as Node;
  // A ref, since the moves of a typed series follow one another faster than the page is drawn.
  const current = useRef(endOf(tree.root));
  const [, redraw] = useState({});
  const [bottom, setBottom] = useState(firstBottom);
  const [usesEngine, setUsesEngine] = useState(recall<boolean>('engine') ?? true);
  const [review, setReview] = useState({ count: isGame ? 1 : 0, isRunning: isGame });
  const [failure, attempt, clearFailure] = useAttempt();
  const node = current.current;
  const described = useAnswer(
    () => (node.position ? undefined : call('position', lineTo(tree, node))),
    [node],
  );
  const position = (node.position ??= described.value);
  const { value: report, error: engineError } = useLiveAnalysis(
    tree,
    node,
    usesEngine && !review.isRunning,
  );
  const lastAdvantage = useRef(0);
  const { side, size } = fenFields(node.fen);
  if (report) lastAdvantage.current = advantage(report.score, side, size);
  useAddress(tree, node, !isGame);
  useEffect(() => onMove(node), [node]);

  const go = (target: Node): void => {
    if (target.san && target.parent === current.current) playMoveSound(target.san);
    current.current = target;
    announce(target.san ? spokenMove(target.san) : 'Start');
    clearFailure();
    redraw({});
  };
  const play = (text: string): Promise<boolean> =>
    attempt(async () => {
      const from = current.current;
      const line = lineTo(tree, from);
      go(childFor(from, await call('position', { ...line, moves: [...line.moves, text] })));
    });
  const playAll = async (moves: string[]): Promise<void> => {
    for (const move of moves) if (!(await play(move))) return;
  };
  const {
    parent,
    children: [next],
  } = node;
  useShortcuts({ ArrowUp: () => go(sibling(node, -1)), ArrowDown: () => go(sibling(node, 1)) });

  return (
    <>
      <Board
        fen={node.fen}
        position={position}
        orientation={bottom}
        player={side}
        lastMove={node.uci}
        arrows={numberedArrows(report?.lines[0]?.moves ?? [], 'engine')}
        onMove={play}
      >
        {usesEngine && <EvaluationBar advantage={lastAdvantage.current} bottom={bottom} />}
      </Board>
      <div class="panel card stack">
        <Choice
          legend="Game"
          options={variants.map(({ name, title }) => [name, title])}
          value={tree.variant}
          onChange={(variant) => navigate(addressOf('/analysis', { variant }))}
        />
        <div class="row">
          <Switch
            label="Engine"
            isOn={usesEngine}
            onChange={(isOn) => {
              setUsesEngine(isOn);
              remember('engine', isOn);
            }}
          />
          <small class="grow">
            {report && `depth ${report.depth}, ${report.nodes.toLocaleString()} nodes`}
          </small>
        </div>
        {usesEngine && <EngineLines node={node} report={report} onPlay={playAll} />}
        <p class="status">{position ? positionText(position, isSeries) : '\u00a0'}</p>
        <Failure text={failure || engineError || described.error} />
        <TreeView root={tree.root} current={node} isSeries={isSeries} onChoose={go} />
        <Stepper
          flip={() => setBottom(opposite(bottom))}
          first={parent && (() => go(tree.root))}
          back={parent && (() => go(parent))}
          next={next && (() => go(next))}
          last={next && (() => go(endOf(node)))}
        />
        <MoveInput onMove={play} />
        <div class="actions">
          <button
            disabled={!tree.root.children[0] || review.isRunning}
            onClick={() => setReview({ count: review.count + 1, isRunning: true })}
          >
            Review
          </button>
          <button
            disabled={isOnMainLine(node)}
            onClick={() => {
              makeMainLine(node);
              redraw({});
            }}
          >
            Make main line
          </button>
          <button
            disabled={!parent}
            onClick={() => {
              remove(node);
              go(parent ?? node);
            }}
          >
            Delete move
          </button>
        </div>
        {review.count > 0 && (
          <Review
            key={review.count}
            tree={tree}
            current={node}
            isSeries={isSeries}
            onChoose={go}
            onDone={() => setReview((old) => ({ ...old, isRunning: false }))}
          />
        )}
      </div>
    </>
  );
}

export function AnalysisPage(): JSX.Element {
  useTitle('Analysis');
  const [opening, setOpening] = useState<Opening>();
  const [node, setNode] = useState<Node>();
  const [failure, setFailure] = useState('');
  useEffect(() => {
    openAddress().then(setOpening, (error) => setFailure(messageOf(error)));
  }, []);
  if (!opening) return <Failure text={failure} />;
  const { tree } = opening;
  return (
    <div class="table study">
      <h1 class="unseen">Analysis</h1>
      <Study key={tree} {...opening} onMove={setNode} />
      <Exchange
        tree={tree}
        node={node ?? tree.root}
        onLoad={(loaded) => setOpening({ tree: loaded })}
      />
    </div>
  );
}
