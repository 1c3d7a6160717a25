// A sheet over the board's squares, on which the mouse or a finger paints strokes.
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Color } from '../api/types';
import { squareAt } from '../common/notation';

// In squares from a1's outer corner.
type Point = [file: number, rank: number];

const SAMPLE_STEP = 0.1;

interface Props {
  size: number;
  orientation: Color;
  onStroke: (squares: string[]) => void; // so far; none once it has ended or been called off
  onFinish: (squares: string[]) => void;
}

function pointOf(event: PointerEvent, { size, orientation }: Props): Point {
  const box = (event.currentTarget as Element).getBoundingClientRect();
  const x = (size * (event.clientX - box.left)) / box.width;
  const y = (size * (event.clientY - box.top)) / box.height;
  return orientation === 'white' ? [x, size - y] : [size - x, y];
}

// A quick pointer skips squares, so the whole way is sampled. Corners do not count, or a diagonal
// would become a staircase.
function squaresBetween([fromX, fromY]: Point, [toX, toY]: Point, size: number): string[] {
  const steps = Math.ceil(Math.hypot(toX - fromX, toY - fromY) / SAMPLE_STEP);
  return Array.from({ length: steps }, (_, step) => (step + 1) / steps).flatMap((part) => {
    const [x, y] = [fromX + part * (toX - fromX), fromY + part * (toY - fromY)];
    const [file, rank] = [Math.floor(x), Math.floor(y)];
    const isOnBoard = Math.min(file, rank) >= 0 && Math.max(file, rank) < size;
    return isOnBoard && Math.hypot(x - file - 0.5, y - rank - 0.5) < 0.5
      ? [squareAt(file, rank)]
      : [];
  });
}

export function Canvas(props: Props): JSX.Element {
  const { size, onStroke, onFinish } = props;
  const stroke = useRef<{ point: Point; squares: Set<string> }>();
  const end = (): void => {
    stroke.current = undefined;
    onStroke([]);
  };
  // A second finger, wherever it lands, makes a pinch of the stroke.
  useEffect(() => {
    const notice = ({ isPrimary }: PointerEvent): unknown => isPrimary || end();
    addEventListener('pointerdown', notice);
    return () => {
      removeEventListener('pointerdown', notice);
      end();
    };
  }, []);
  const begin = (event: PointerEvent): void => {
    if (!event.isPrimary || event.button !== 0) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const point = pointOf(event, props);
    const within = (place: number): number => Math.min(Math.max(Math.floor(place), 0), size - 1);
    stroke.current = { point, squares: new Set([squareAt(within(point[0]), within(point[1]))]) };
    onStroke([...stroke.current.squares]);
  };
  const extend = (event: PointerEvent): void => {
    if (!stroke.current || !event.isPrimary) return;
    const { point, squares } = stroke.current;
    const count = squares.size;
    stroke.current.point = pointOf(event, props);
    for (const square of squaresBetween(point, stroke.current.point, size)) squares.add(square);
    if (squares.size > count) onStroke([...squares]);
  };
  const finish = (): void => {
    if (stroke.current) onFinish([...stroke.current.squares]);
    end();
  };
  return (
    <div
      class="canvas"
      onPointerDown={begin}
      onPointerMove={extend}
      onPointerUp={finish}
      onPointerCancel={end}
    />
  );
}
