// A Losing puzzle's board, and the panel beside it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { addressFor, treeOfFen } from '../analysis/load';
import type { Tree } from '../analysis/tree';
import { MoveInput } from '../board/move-input';
import { useAnswer } from '../common/hooks';
import { fenFields, splitMove } from '../common/notation';
import { Failure } from '../common/widgets';
import { positionText, titleOf } from '../common/wording';
import { Notes } from '../solve/notes';
import { Controls, Stand, TrainingBoard, movesText, stageText } from '../solve/trainer';
import type { Puzzle } from './collection';
import { pieceText } from './use-hints';
import { useWinning } from './use-winning';
import type { Winning } from './use-winning';

function ownText({ node, start, hint, nudge, position }: Winning, puzzle: Puzzle): string {
  if (hint) return `Play ${position?.legal.find(({ uci }) => uci === hint)?.san}.`;
  if (nudge) return `Move ${pieceText(node.fen, splitMove(nudge).from)}.`;
  if (node !== start) return `${node.parent?.san} wins. The defence played ${node.san}.`;
  return `There is a win in ${Math.ceil(puzzle.moves.length / 2)} moves. Longer wins count too.`;
}

// A headline and what follows from it.
function puzzleText(winning: Winning, puzzle: Puzzle): [string, string] {
  const { node, stage, place, position, hasSeenSolution } = winning;
  if (stage === 'own') return ['Your move.', ownText(winning, puzzle)];
  if (stage === 'won') {
    const ending = position ? `${positionText(position, false)}.` : '';
    return [hasSeenSolution ? 'That is a solution.' : 'Solved!', ending];
  }
  if (place === 'refuted') return [`${node.san} does not win.`, 'That is proved. Take it back.'];
  if (place !== 'also' || stage === 'defence') return stageText(winning);
  const defence = stage === 'unknown' ? 'No defence is ready yet.' : 'Finding the defence…';
  return [`${node.san} wins too.`, defence];
}

function Attempt({ puzzle, tree }: { puzzle: Puzzle; tree: Tree }): JSX.Element {
  const winning = useWinning(puzzle, tree);
  const { node, stage } = winning;
  return (
    <>
      <TrainingBoard training={winning} />
      <div class="panel card stack">
        <h2>{titleOf(fenFields(puzzle.fen).side)} to play and win</h2>
        <Stand stage={stage} text={puzzleText(winning, puzzle)} />
        <Controls training={winning}>
          <button onClick={winning.showSolution}>Solution</button>
        </Controls>
        {node.parent && <p>{movesText(node)}</p>}
        <Notes knowledge={winning.solver.knowledge} />
        <Failure text={winning.failure} />
        <MoveInput onMove={winning.play} />
        <small>
          <a href={`${addressFor('/solve', tree, node)}&start=1`}>
            {stage === 'spoiled' ? 'See why' : 'Explore the proof'}
          </a>{' '}
          · <a href={`/puzzles/${puzzle.id}`}>Link to this puzzle</a> ·{' '}
          <a href={`/learn/${puzzle.variant}`}>Rules</a>
        </small>
      </div>
    </>
  );
}

export function LosingSolver({ puzzle }: { puzzle: Puzzle }): JSX.Element {
  const { variant, fen } = puzzle;
  const [tree, setTree] = useState<Tree>();
  const { error } = useAnswer(
    () => (tree ? undefined : treeOfFen({ variant, fen }).then(setTree)),
    [],
  );
  if (tree) return <Attempt puzzle={puzzle} tree={tree} />;
  return (
    <div class="panel card">
      <Failure text={error} />
    </div>
  );
}
