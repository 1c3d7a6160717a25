// The choice of game, grade and puzzle, with what has been solved.
import type { JSX } from 'preact';
import { useSession } from '../api/session';
import { useShortcuts } from '../common/hooks';
import { useStore } from '../common/store';
import { Choice } from '../common/widgets';
import { GRADES, firstUnsolved, puzzleAfter, puzzlesOn, solved } from './collection';
import type { Puzzle, Shelf } from './collection';

interface Props {
  puzzles: Puzzle[];
  current: Puzzle;
  onChoose: (puzzle: Puzzle) => void;
}

function Numbers({ puzzles, current, onChoose }: Props): JSX.Element {
  const done = useStore(solved);
  return (
    <div class="numbers" role="group" aria-label="Puzzles">
      {puzzles.map((puzzle, index) => (
        <button
          key={puzzle.id}
          class={done.has(puzzle.id) ? 'done' : ''}
          aria-label={`Puzzle ${index + 1}${done.has(puzzle.id) ? ', solved' : ''}`}
          aria-current={puzzle === current}
          onClick={() => onChoose(puzzle)}
        >
          {done.has(puzzle.id) ? '✓' : index + 1}
        </button>
      ))}
    </div>
  );
}

export function Picker({ puzzles, current, onChoose }: Props): JSX.Element {
  const done = useStore(solved);
  const games = useSession().variants;
  const shelf = puzzlesOn(puzzles, current);
  const turnTo = (change: Partial<Shelf>): void =>
    onChoose(firstUnsolved(puzzlesOn(puzzles, { ...current, ...change })) ?? current);
  // On a phone the board is above all this.
  const open = (puzzle = current): void => {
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
        legend={`Grade (estimated): ${shelf.filter(({ id }) => done.has(id)).length} of ${shelf.length} solved`}
        options={GRADES.map((name, index): [number, string] => [index + 1, name])}
        value={current.grade}
        onChange={(grade) => turnTo({ grade })}
      />
      <Numbers puzzles={shelf} current={current} onChoose={open} />
    </div>
  );
}
