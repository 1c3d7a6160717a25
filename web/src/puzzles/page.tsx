import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import { useLoaded, useTitle } from '../common/hooks';
import { useKeptAddress } from '../common/router';
import { recall, remember } from '../common/storage';
import { Failure, PageFailure } from '../common/widgets';
import { treeOfFen } from '../tree/load';
import { firstUnsolved, loadPuzzles, puzzlesOn } from './collection';
import type { Puzzle, Shelf } from './collection';
import { LosingPuzzle } from './losing-puzzle';
import { Picker } from './picker';
import { SeriesPuzzle } from './series-puzzle';

const FIRST_SHELF: Shelf = { variant: 'tremendous', grade: 1 };

function Opened({ puzzle }: { puzzle: Puzzle }): JSX.Element {
  const { variant, fen } = puzzle;
  const { value: tree, error } = useLoaded(() => treeOfFen({ variant, fen }));
  if (!tree?.root.position)
    return (
      <div class="panel card">
        <Failure text={error} />
      </div>
    );
  return variantNamed(variant).series ? (
    <SeriesPuzzle puzzle={puzzle} start={tree.root.position} />
  ) : (
    <LosingPuzzle puzzle={puzzle} tree={tree} />
  );
}

function Collection({ puzzles, id }: { puzzles: Puzzle[]; id: string }): JSX.Element {
  const [current, setCurrent] = useState(() =>
    id
      ? puzzles.find((puzzle) => puzzle.id === id)
      : firstUnsolved(puzzlesOn(puzzles, recall<Shelf>('puzzle shelf') ?? FIRST_SHELF)),
  );
  useKeptAddress(current && `/puzzles/${current.id}`);
  useEffect(() => {
    if (current) remember('puzzle shelf', { variant: current.variant, grade: current.grade });
  }, [current]);
  if (!current) return <PageFailure text="There is no such puzzle." />;
  return (
    <div class="table puzzles">
      <h1 class="unseen">Puzzles</h1>
      <Opened key={current.id} puzzle={current} />
      <Picker puzzles={puzzles} current={current} onChoose={setCurrent} />
    </div>
  );
}

export function PuzzlesPage({ rest }: { rest: string }): JSX.Element {
  useTitle('Puzzles');
  const { value: puzzles, error } = useLoaded(loadPuzzles);
  return puzzles ? <Collection puzzles={puzzles} id={rest} /> : <PageFailure text={error} />;
}
