// A small picture of a position, for lists.
import type { JSX } from 'preact';
import { h } from 'preact';
import type { Color } from '../api/types';
import { Overlay, centreOf, pieceAt } from './overlay';
import type { Arrow } from './overlay';
import { fenFields, readPieces } from '../common/notation';

interface Props {
  fen: string;
  orientation: Color;
  arrows?: Arrow[];
  href: string; // which a link with words beside it must have too
}

export function Diagram({ fen, orientation, arrows = [], href }: Props): JSX.Element {
  const { size } = fenFields(fen);
  const pieces = [...readPieces(fen)].map(([square, letter]) =>
    pieceAt(letter, centreOf(square, size, orientation), size),
  );
  return (
    <a class="diagram" href={href} tabIndex={-1} aria-hidden="true" data-fen={fen}>
      <div class="squares cg-wrap" style={{ '--size': size }}>
        {h('cg-board', null, pieces)}
        <Overlay fen={fen} size={size} orientation={orientation} arrows={arrows} />
      </div>
    </a>
  );
}
