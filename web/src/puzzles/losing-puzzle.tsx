// A Losing puzzle's board, and the panel beside it.
import type { JSX } from 'preact';
import { MoveInput } from '../board/move-input';
import { fenFields, splitMove } from '../common/notation';
import { Failure } from '../common/widgets';
import { positionText, titleOf } from '../common/wording';
import { Caveats } from '../solve/caveats';
import { solvingAddress } from '../solve/link';
import { TrainingBoard, TrainingControls, TrainingStatus } from '../solve/training-parts';
import { movesText, stageText } from '../solve/training-text';
import type { Tree } from '../tree/tree';
import type { Puzzle } from './collection';
import { PuzzleLinks } from './links';
import { pieceText } from './use-hints';
import { useLosingProgress } from './use-losing-progress';
import type { LosingProgress } from './use-losing-progress';

function ownText({ node, start, hint, nudge, position }: LosingProgress, puzzle: Puzzle): string {
  if (hint) return `Play ${position?.legal.find(({ uci }) => uci === hint)?.san}.`;
  if (nudge) return `Move ${pieceText(node.fen, splitMove(nudge).from)}.`;
  if (node !== start) return `${node.parent?.san} wins. The defence played ${node.san}.`;
  return `There is a win in ${Math.ceil(puzzle.moves.length / 2)} moves. Longer wins count too.`;
}

// A headline and what follows from it.
function puzzleText(progress: LosingProgress, puzzle: Puzzle): [string, string] {
  const { node, stage, place, position, hasSeenSolution } = progress;
  if (stage === 'own') return ['Your move.', ownText(progress, puzzle)];
  if (stage === 'won') {
    const ending = position ? `${positionText(position, false)}.` : '';
    return [hasSeenSolution ? 'That is a solution.' : 'Solved!', ending];
  }
  if (place === 'refuted') return [`${node.san} does not win.`, 'That is proved. Take it back.'];
  if (place !== 'also' || stage === 'defence') return stageText(progress);
  const defence = stage === 'unknown' ? 'No defence is ready yet.' : 'Finding the defence…';
  return [`${node.san} wins too.`, defence];
}

export function LosingPuzzle({ puzzle, tree }: { puzzle: Puzzle; tree: Tree }): JSX.Element {
  const progress = useLosingProgress(puzzle, tree);
  const { node, stage } = progress;
  return (
    <>
      <TrainingBoard training={progress} />
      <div class="panel card stack">
        <h2>{titleOf(fenFields(puzzle.fen).side)} to play and win</h2>
        <TrainingStatus stage={stage} text={puzzleText(progress, puzzle)} />
        <TrainingControls training={progress}>
          <button onClick={progress.showSolution}>Solution</button>
        </TrainingControls>
        {node.parent && <p>{movesText(node)}</p>}
        <Caveats knowledge={progress.solver.knowledge} />
        <Failure text={progress.failure} />
        <MoveInput onMove={progress.play} />
        <PuzzleLinks
          puzzle={puzzle}
          study={solvingAddress(tree, node)}
          label={stage === 'spoiled' ? 'See why' : 'Explore the proof'}
        />
      </div>
    </>
  );
}
