// A small picture of a position, for lists.
import type { JSX } from 'preact';
import { h } from 'preact';
import type { Color } from '../api/types';
import { Overlay, centreOf } from '../board/overlay';
import type { Arrow } from '../board/overlay';
import { colorOf, fenFields, readPieces, roleOf } from '../common/notation';

interface Props {
  fen: string;
  orientation: Color;
  arrows?: Arrow[];
  href: string; // which a link with words beside it must have too
}

export function Diagram({ fen, orientation, arrows = [], href }: Props): JSX.Element {
  const { size } = fenFields(fen);
  const pieces = [...readPieces(fen)].map(([square, letter]) => {
    const [left, top] = centreOf(square, size, orientation).map(
      (middle) => `${(100 * (middle - 0.5)) / size}%`,
    );
    const name = `${roleOf(letter)} ${colorOf(letter)}`;
    return h('piece', { key: square, class: name, style: { left, top } });
  });
  return (
    <a class="diagram" href={href} tabIndex={-1} aria-hidden="true" data-fen={fen}>
      <div class="squares cg-wrap" style={{ '--size': size }}>
        {h('cg-board', null, pieces)}
        <Overlay size={size} orientation={orientation} arrows={arrows} captures={[]} />
      </div>
    </a>
  );
}
