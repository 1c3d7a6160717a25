import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import { useAnswer, useTitle } from '../common/hooks';
import { useKeptAddress } from '../common/router';
import { recall, remember } from '../common/storage';
import { PageFailure } from '../common/widgets';
import { firstUnsolved, loadPuzzles, puzzlesOn } from './collection';
import type { Puzzle, Shelf } from './collection';
import { LosingSolver } from './losing-solver';
import { Picker } from './picker';
import { Solver } from './solver';

const FIRST_SHELF: Shelf = { variant: 'tremendous', grade: 1 };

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
  const Panel = variantNamed(current.variant).series ? Solver : LosingSolver;
  return (
    <div class="table puzzles">
      <h1 class="unseen">Puzzles</h1>
      <Panel key={current.id} puzzle={current} />
      <Picker puzzles={puzzles} current={current} onChoose={setCurrent} />
    </div>
  );
}

export function PuzzlesPage({ rest }: { rest: string }): JSX.Element {
  useTitle('Puzzles');
  const [puzzles, setPuzzles] = useState<Puzzle[]>();
  const { error } = useAnswer(() => (puzzles ? undefined : loadPuzzles().then(setPuzzles)), []);
  return puzzles ? <Collection puzzles={puzzles} id={rest} /> : <PageFailure text={error} />;
}
