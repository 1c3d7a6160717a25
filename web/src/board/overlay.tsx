// What is drawn over the pieces: arrows with their numbers and captures, rings, and the cursor.
//
// A quiet move's number is in a white disc, and a capture's in a filled square. The square of a
// capture is framed. The piece that was taken there is shown crossed out, or small in a corner if
// another stands in its place.
import type { JSX, RefObject } from 'preact';
import { h } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Color } from '../api/types';
import { capturesOf, colorOf, placeOf, readPieces, roleOf, splitMove } from '../common/notation';
import type { Capture, Pieces } from '../common/notation';
import { distance, placeBadges } from './badges';
import type { BadgePlace, Obstacle, Point } from './badges';

export interface Arrow {
  uci: string;
  kind: 'played' | 'draft' | 'engine' | 'threat' | 'faded';
  number?: number;
  capture?: Capture;
}

// A board has no room for more numbers, so of a longer series it shows the end.
const MAX_ARROWS = 48;
const BADGE_RADIUS_PX = 9;

// With the FEN from which the moves are played, their captures are shown.
export function numberedArrows(moves: string[], kind: Arrow['kind'], fen?: string): Arrow[] {
  const captures = fen ? capturesOf(fen, moves) : [];
  return moves.map((uci, index) => ({
    uci,
    kind,
    number: moves.length > 1 ? index + 1 : undefined,
    capture: captures[index],
  }));
}

// The middle of a square, in squares from the top left corner.
export function centreOf(square: string, size: number, orientation: Color): Point {
  const [file, rank] = placeOf(square);
  return orientation === 'white'
    ? [file + 0.5, size - rank - 0.5]
    : [size - file - 0.5, rank + 0.5];
}

// A piece that is not the board widget's, at a square's middle.
export function pieceAt(letter: string, [x, y]: Point, size: number, more = ''): JSX.Element {
  const [left, top] = [x, y].map((middle) => `${(100 * (middle - 0.5)) / size}%`);
  return h('piece', {
    class: `${roleOf(letter)} ${colorOf(letter)} ${more}`,
    style: { left, top },
  });
}

type Locate = (square: string) => Point;

function ArrowShape({ arrow, locate }: { arrow: Arrow; locate: Locate }): JSX.Element {
  const { from, to } = splitMove(arrow.uci);
  const [[x, y], [endX, endY]] = [locate(from), locate(to)];
  const tip = Math.hypot(endX - x, endY - y) - 0.2;
  const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
  return (
    <path
      class={`arrow ${arrow.kind}`}
      transform={`translate(${x} ${y}) rotate(${degrees})`}
      d={`M0.1 -0.08H${tip - 0.4}V-0.24L${tip} 0L${tip - 0.4} 0.24V0.08H0.1Z`}
    />
  );
}

// In squares. A number keeps its size on the screen, so zooming in uncovers the pieces.
function useBadgeRadius(overlay: RefObject<SVGSVGElement>, size: number): number {
  const [radius, setRadius] = useState(0.4);
  useLayoutEffect(() => {
    const element = overlay.current?.parentElement as HTMLElement;
    const measure = (): void => {
      const wanted = (BADGE_RADIUS_PX * size) / element.clientWidth;
      setRadius(Math.min(Math.max(Math.ceil(wanted * 25) / 25, 0.2), 0.48));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [size]);
  return radius;
}

const CORNERS: Point[] = [
  [0.4, -0.4],
  [-0.4, -0.4],
  [0.4, 0.4],
  [-0.4, 0.4],
];

// Where a captured piece goes if its square is taken: a corner on the board, and clear of the arrow.
function cornerOf({ uci }: Arrow, locate: Locate, size: number): Point {
  const { from, to } = splitMove(uci);
  const [start, [x, y]] = [locate(from), locate(to)];
  const corners = CORNERS.map(([right, down]): Point => [x + right, y + down]).filter((corner) =>
    corner.every((part) => part > 0.5 && part < size - 0.5),
  );
  const isClear = (corner: Point): boolean => distance(start, corner) > distance(start, [x, y]);
  return corners.find(isClear) ?? (corners[0] as Point);
}

function obstaclesAmong(pieces: Pieces, arrows: Arrow[], locate: Locate, size: number): Obstacle[] {
  const mark = (square: string, cost: number): Obstacle => ({
    at: locate(square),
    radius: 0.35,
    cost,
  });
  const marksOf = (arrow: Arrow): Obstacle[] => {
    const { to } = splitMove(arrow.uci);
    const mover = pieces.has(to) ? [mark(to, 4)] : [];
    if (!arrow.capture) return mover;
    const corner = cornerOf(arrow, locate, size);
    const victim = pieces.has(to) ? [{ at: corner, radius: 0.3, cost: 8 }] : [];
    return [...mover, ...victim, mark(arrow.capture.square, 8)];
  };
  return [
    ...[...pieces].map(([square, letter]) => mark(square, roleOf(letter) === 'king' ? 12 : 1.5)),
    ...arrows.flatMap(marksOf),
  ];
}

function Badge(props: { arrow: Arrow; place: BadgePlace; radius: number }): JSX.Element {
  const { arrow, place, radius } = props;
  return (
    <g
      class={`badge ${arrow.kind} ${arrow.capture ? 'takes' : ''}`}
      transform={`translate(${place.at.join(' ')}) scale(${radius / 10})`}
    >
      <rect x="-9.3" y="-9.3" width="18.6" height="18.6" rx={arrow.capture ? 2 : 10} />
      <text>{arrow.number}</text>
    </g>
  );
}

interface Props {
  fen: string;
  size: number;
  orientation: Color;
  arrows: Arrow[];
  forced?: string[]; // the captures to choose from, where one must be made
  hinted?: string;
  cursor?: string;
}

function Badges(props: Props & { pieces: Pieces; locate: Locate; radius: number }): JSX.Element {
  const { fen, size, orientation, pieces, locate, radius } = props;
  const arrows = props.arrows.filter((arrow) => arrow.number);
  const places = useMemo(() => {
    const shafts = arrows
      .map(({ uci }) => splitMove(uci))
      .map(({ from, to }) => ({ from: locate(from), to: locate(to) }));
    return placeBadges(shafts, obstaclesAmong(pieces, arrows, locate, size), size, radius);
  }, [fen, orientation, radius, arrows.map(({ uci }) => uci).join()]);
  const placed = arrows.flatMap((arrow, index) => {
    const place = places[index];
    return place ? [{ arrow, place }] : [];
  });
  return (
    <>
      {placed.map(
        ({ arrow, place: { at, anchor } }) =>
          distance(at, anchor) > radius / 2 && (
            <path class={`leader ${arrow.kind}`} d={`M${at.join(' ')}L${anchor.join(' ')}`} />
          ),
      )}
      {placed.map((badge) => (
        <Badge {...badge} radius={radius} />
      ))}
    </>
  );
}

// How a captured piece is shown. One that is yet to be taken is on the board already.
function fateOf({ square, letter }: Capture, pieces: Pieces): 'gone' | 'replaced' | 'doomed' {
  if (!pieces.has(square)) return 'gone';
  return pieces.get(square) === letter ? 'doomed' : 'replaced';
}

export function Overlay(props: Props): JSX.Element {
  const { fen, size, orientation, forced = [], hinted, cursor } = props;
  const overlay = useRef<SVGSVGElement>(null);
  const radius = useBadgeRadius(overlay, size);
  const arrows = props.arrows.slice(-MAX_ARROWS);
  const pieces = useMemo(() => readPieces(fen), [fen]);
  const locate: Locate = (square) => centreOf(square, size, orientation);
  const at = (square: string): string => `translate(${locate(square).join(' ')})`;
  const ringed = new Set(forced.map(splitMove).flatMap(({ from, to }) => [from, to]));
  const captures = arrows.flatMap((arrow) =>
    arrow.capture ? [{ ...arrow.capture, arrow, fate: fateOf(arrow.capture, pieces) }] : [],
  );
  const victims = captures
    .filter(({ fate }) => fate !== 'doomed')
    .map(({ letter, square, fate, arrow }) => {
      const place = fate === 'gone' ? locate(square) : cornerOf(arrow, locate, size);
      return pieceAt(letter, place, size, `victim ${fate}`);
    });
  return (
    <>
      <svg class="overlay under" viewBox={`0 0 ${size} ${size}`} aria-hidden="true">
        {captures.map(({ square, arrow, fate }) => (
          <path
            class={`capture ${arrow.kind}`}
            transform={at(square)}
            d={`M-0.46 -0.46H0.46V0.46H-0.46Z${fate === 'gone' ? 'M-0.46 0.46L0.46 -0.46' : ''}`}
          />
        ))}
      </svg>
      <div class="victims cg-wrap">{victims}</div>
      <svg class="overlay" ref={overlay} viewBox={`0 0 ${size} ${size}`} aria-hidden="true">
        {[...ringed].map((square) => (
          <circle class="forced" r="0.46" transform={at(square)} />
        ))}
        {arrows.map((arrow) => (
          <ArrowShape arrow={arrow} locate={locate} />
        ))}
        <Badges {...props} {...{ arrows, pieces, locate, radius }} />
        {hinted && <circle class="hinted" r="0.56" transform={at(hinted)} />}
        {cursor && <path class="cursor" d="M-0.46 -0.46H0.46V0.46H-0.46Z" transform={at(cursor)} />}
      </svg>
    </>
  );
}
