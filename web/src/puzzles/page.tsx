// The puzzles page: the open puzzle, and the choice of game, grade and puzzle.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useSession, variantNamed } from '../api/session';
import { useLoaded, useShortcuts, useTitle } from '../common/hooks';
import { markHistory, useKeptAddress } from '../common/router';
import { recall, remember, useStore } from '../common/storage';
import { Choice, Failure, PageFailure } from '../common/widgets';
import { SavingFailure } from '../drill/widgets';
import { replay, treeOfFen } from '../tree/load';
import type { Tree } from '../tree/tree';
import {
  GRADES,
  TWO_SERIES,
  firstUnsolved,
  groupOf,
  isDone,
  loadPuzzles,
  loadSolved,
  puzzleAfter,
  puzzlesIn,
  solved,
} from './collection';
import type { Puzzle, PuzzleGroup } from './collection';
import { keepMoves, keptMoves, loadShown, shown } from './effort';
import { LosingPuzzle } from './losing-puzzle';
import { SeriesPuzzle } from './series-puzzle';

interface PickerProps {
  puzzles: Puzzle[];
  current: Puzzle;
  onChoose: (puzzle: Puzzle) => void;
}

function Numbers({ puzzles, current, onChoose }: PickerProps): JSX.Element {
  const [done, seen] = [useStore(solved), useStore(shown)];
  const stateOf = ({ id }: Puzzle): string =>
    done.has(id) ? 'solved' : seen.has(id) ? 'shown' : '';
  return (
    <div class="numbers" role="group" aria-label="Puzzles">
      {puzzles.map((puzzle, index) => (
        <button
          key={puzzle.id}
          class={stateOf(puzzle)}
          aria-label={`Puzzle ${index + 1}${stateOf(puzzle) && ', '}${stateOf(puzzle)}`}
          aria-current={puzzle === current}
          onClick={() => onChoose(puzzle)}
        >
          {done.has(puzzle.id) ? '✓' : index + 1}
        </button>
      ))}
    </div>
  );
}

function gradesOf(puzzles: Puzzle[], variant: string): [number, string][] {
  const hasTwoSeries = puzzlesIn(puzzles, { variant, grade: TWO_SERIES }).length > 0;
  return [...GRADES, ...(hasTwoSeries ? ['In two'] : [])].map((name, index) => [index + 1, name]);
}

function Picker({ puzzles, current, onChoose }: PickerProps): JSX.Element {
  const done = useStore(solved);
  const games = useSession().variants.filter((variant) => variant.puzzles);
  const shelf = groupOf(current);
  const group = puzzlesIn(puzzles, shelf);
  const turnTo = (change: Partial<PuzzleGroup>): void => {
    const first = (more?: Partial<PuzzleGroup>): Puzzle | undefined =>
      firstUnsolved(puzzlesIn(puzzles, { ...shelf, ...change, ...more }));
    onChoose(first() ?? first({ grade: 1 }) ?? current);
  };
  // On a phone the board is above all this.
  const open = (puzzle = current): void => {
    if (puzzle !== current) markHistory();
    onChoose(puzzle);
    scrollTo(0, 0);
  };
  const next = (): void => open(puzzleAfter(puzzles, current));
  useShortcuts({ j: next });
  return (
    <div class="picker card stack">
      <button title="Next puzzle (j)" class={done.has(current.id) ? 'primary' : ''} onClick={next}>
        Next puzzle
      </button>
      <Choice
        legend="Game"
        isGrid
        options={games.map(({ name, title }): [string, string] => [name, title.replace(/ .*/, '')])}
        value={current.variant}
        onChange={(variant) => turnTo({ variant })}
      />
      <Choice
        legend={`Grade (estimated): ${group.filter(({ id }) => done.has(id)).length} of ${group.length} solved`}
        options={gradesOf(puzzles, current.variant)}
        value={shelf.grade}
        onChange={(grade) => turnTo({ grade })}
      />
      <Numbers puzzles={group} current={current} onChoose={open} />
      <SavingFailure />
    </div>
  );
}

const FIRST_GROUP: PuzzleGroup = { variant: 'tremendous', grade: 1 };

// The main line holds the moves that were left on the board.
async function treeOf({ id, variant, fen }: Puzzle): Promise<Tree> {
  const tree = await treeOfFen({ variant, fen, ten_series: false });
  await replay(tree, tree.root, keptMoves(id));
  return tree;
}

function Opened({ puzzle }: { puzzle: Puzzle }): JSX.Element {
  const { value: tree, error } = useLoaded(() => treeOf(puzzle));
  if (!tree)
    return (
      <div class="panel card">
        <Failure text={error} />
      </div>
    );
  return variantNamed(puzzle.variant).puzzles === 'mate' ? (
    <SeriesPuzzle puzzle={puzzle} tree={tree} />
  ) : (
    <LosingPuzzle puzzle={puzzle} tree={tree} />
  );
}

function Collection({ puzzles, id }: { puzzles: Puzzle[]; id: string }): JSX.Element {
  const [current, setCurrent] = useState(() =>
    id
      ? puzzles.find((puzzle) => puzzle.id === id)
      : firstUnsolved(puzzlesIn(puzzles, recall<PuzzleGroup>('puzzle shelf') ?? FIRST_GROUP)),
  );
  useKeptAddress(current && `/puzzles/${current.id}`);
  useEffect(() => {
    if (current) remember('puzzle shelf', groupOf(current));
  }, [current]);
  if (!current) return <PageFailure text="There is no such puzzle." />;
  // Whoever chooses a finished puzzle wants to try it again.
  const choose = (puzzle: Puzzle): void => {
    if (puzzle !== current && isDone(puzzle)) keepMoves(puzzle.id, []);
    setCurrent(puzzle);
  };
  return (
    <div class="table puzzles">
      <h1 class="unseen">Puzzles</h1>
      <Opened key={current.id} puzzle={current} />
      <Picker puzzles={puzzles} current={current} onChoose={choose} />
    </div>
  );
}

export function PuzzlesPage({ rest }: { rest: string }): JSX.Element {
  useTitle('Puzzles');
  const { value, error } = useLoaded(() =>
    Promise.all([loadPuzzles(), loadSolved().then(loadShown)]),
  );
  return value ? <Collection puzzles={value[0]} id={rest} /> : <PageFailure text={error} />;
}
