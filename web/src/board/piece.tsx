import { h } from 'preact';
import type { JSX } from 'preact';
import { colorOf, roleOf } from '../common/notation';

// One piece from the board's own set, off the board.
export function PieceIcon({ letter }: { letter: string }): JSX.Element {
  return (
    <span class="cg-wrap piece-icon">
      {h('piece', { class: `${roleOf(letter)} ${colorOf(letter)}` })}
    </span>
  );
}
