// What is drawn over the pieces: arrows, the rings of forced captures, and the keyboard's cursor.
import type { JSX } from 'preact';
import type { Color } from '../api/types';
import { placeOf, splitMove } from '../common/notation';

export interface Arrow {
  uci: string;
  kind: 'played' | 'draft' | 'engine' | 'threat';
  number?: number;
}

export function numberedArrows(moves: string[], kind: Arrow['kind']): Arrow[] {
  return moves.map((uci, index) => ({
    uci,
    kind,
    number: moves.length > 1 ? index + 1 : undefined,
  }));
}

// The middle of a square, in squares from the top left corner.
export function centreOf(square: string, size: number, orientation: Color): [number, number] {
  const [file, rank] = placeOf(square);
  return orientation === 'white'
    ? [file + 0.5, size - rank - 0.5]
    : [size - file - 0.5, rank + 0.5];
}

interface Props {
  size: number;
  orientation: Color;
  arrows: Arrow[];
  captures: string[];
  cursor?: string;
}

function ArrowShape({ arrow, size, orientation }: Props & { arrow: Arrow }): JSX.Element {
  const { from, to } = splitMove(arrow.uci);
  const [x, y] = centreOf(from, size, orientation);
  const [endX, endY] = centreOf(to, size, orientation);
  const tip = Math.hypot(endX - x, endY - y) - 0.15;
  const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
  return (
    <path
      class={`arrow ${arrow.kind}`}
      transform={`translate(${x} ${y}) rotate(${degrees})`}
      d={`M0.1 -0.08H${tip - 0.4}V-0.24L${tip} 0L${tip - 0.4} 0.24V0.08H0.1Z`}
    />
  );
}

// The number sits nearer the start, so that a move and its reverse do not hide each other's.
function ArrowNumber({ arrow, size, orientation }: Props & { arrow: Arrow }): JSX.Element {
  const { from, to } = splitMove(arrow.uci);
  const [x, y] = centreOf(from, size, orientation);
  const [endX, endY] = centreOf(to, size, orientation);
  return (
    <g
      class={`badge ${arrow.kind}`}
      transform={`translate(${0.65 * x + 0.35 * endX} ${0.65 * y + 0.35 * endY})`}
    >
      <circle r="0.29" />
      <text>{arrow.number}</text>
    </g>
  );
}

export function Overlay(props: Props): JSX.Element {
  const { size, orientation, arrows, captures, cursor } = props;
  const ringed = new Set(captures.map(splitMove).flatMap(({ from, to }) => [from, to]));
  const at = (square: string): string =>
    `translate(${centreOf(square, size, orientation).join(' ')})`;
  return (
    <svg class="overlay" viewBox={`0 0 ${size} ${size}`} aria-hidden="true">
      {[...ringed].map((square) => (
        <circle key={square} class="forced" r="0.46" transform={at(square)} />
      ))}
      {arrows.map((arrow, index) => (
        <ArrowShape key={index} {...props} arrow={arrow} />
      ))}
      {arrows.map(
        (arrow, index) => arrow.number && <ArrowNumber key={index} {...props} arrow={arrow} />,
      )}
      {cursor && (
        <rect
          class="cursor"
          x="-0.46"
          y="-0.46"
          width="0.92"
          height="0.92"
          transform={at(cursor)}
        />
      )}
    </svg>
  );
}
