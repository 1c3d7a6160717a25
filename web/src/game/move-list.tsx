import type { JSX } from 'preact';
import type { Game } from '../api/types';
import { fenFields } from '../common/notation';
import { MoveScroller } from '../common/widgets';

interface Row {
  number: number;
  plies: number[]; // -1 is White's move before a start with Black to move
}

const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from }, (_, i) => from + i);

function rowsOf(game: Game, isSeries: boolean): Row[] {
  const { number, side } = fenFields(game.start);
  const count = game.moves.length;
  const first = side === 'black' ? -1 : 0;
  const starts = isSeries
    ? game.turns
    : range(first, count).filter((ply) => (ply - first) % 2 === 0);
  return starts.map((start, row) => ({
    number: number + row,
    plies: range(start, starts[row + 1] ?? count),
  }));
}

interface Props {
  game: Game;
  isSeries: boolean;
  shown: number; // how many moves the board shows
  onShow: (count: number) => void;
}

export function MoveList({ game, isSeries, shown, onShow }: Props): JSX.Element {
  return (
    <MoveScroller current={shown}>
      {rowsOf(game, isSeries).map(({ number, plies }) => (
        <div key={number} class={`turn ${isSeries ? '' : 'paired'}`}>
          <span class="number">{number}</span>
          <div>
            {plies.map((ply) => (
              <button
                key={ply}
                class="move"
                tabIndex={-1}
                aria-current={ply >= 0 && ply + 1 === shown}
                onClick={() => onShow(ply + 1)}
              >
                {game.san[ply] ?? '…'}
              </button>
            ))}
          </div>
        </div>
      ))}
    </MoveScroller>
  );
}
