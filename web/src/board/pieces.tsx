// Pieces shown off the board: as an icon, and as the choice of a promotion.
import type { JSX } from 'preact';
import { h } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Color } from '../api/types';
import { ROLES, colorOf, roleOf, splitMove } from '../common/notation';

export function PieceIcon({ letter }: { letter: string }): JSX.Element {
  return (
    <span class="cg-wrap piece-icon">
      {h('piece', { class: `${roleOf(letter)} ${colorOf(letter)}` })}
    </span>
  );
}

interface Props {
  moves: string[];
  color: Color;
  onChoose: (uci?: string) => void;
}

// No piece has the focus at first, so that Enter cannot assume one.
export function Promotion({ moves, color, onChoose }: Props): JSX.Element {
  const dialog = useRef<HTMLDivElement>(null);
  useEffect(() => dialog.current?.focus(), []);
  const moveFor = (letter: string): string | undefined =>
    moves.find((uci) => splitMove(uci).promotion === letter);
  const byKey = (event: KeyboardEvent): void => {
    const move = moveFor(event.key.toLowerCase());
    if (!move && event.key !== 'Escape') return;
    event.preventDefault(); // or the letter would be a shortcut of the page too
    onChoose(move);
  };
  return (
    <div
      class="promotion"
      role="dialog"
      aria-label="Promote to"
      tabIndex={-1}
      ref={dialog}
      onKeyDown={byKey}
      onClick={(event) => event.target === event.currentTarget && onChoose()}
    >
      {Object.keys(ROLES).map((letter) => {
        const uci = moveFor(letter);
        return (
          uci && (
            <button
              key={uci}
              aria-label={roleOf(letter)}
              title={roleOf(letter)}
              onClick={() => onChoose(uci)}
            >
              <PieceIcon letter={color === 'white' ? letter.toUpperCase() : letter} />
            </button>
          )
        );
      })}
    </div>
  );
}
