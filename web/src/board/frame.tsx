// Coordinates round a board, and for a large one zoom and pan.
import type { ComponentChildren, JSX, RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Color } from '../api/types';
import { useLatest } from '../common/hooks';
import { recall, remember } from '../common/storage';
import type { Point } from './badges';
import { centreOf } from './overlay';

const MAX_ZOOM = 3;
const REMEMBERED_VIEWS = 20;

// A pinch that ends near the whole board means the whole board.
const clampZoom = (zoom: number): number => (zoom < 1.05 ? 1 : Math.min(zoom, MAX_ZOOM));

// A spot of the board, as shares of its width, and the pixel of the viewport where it is to lie.
interface Pin {
  spot: Point;
  pixel: Point;
}

// The coordinates round the squares do not grow with them.
function measure(view: HTMLElement): { width: number; edge: number } {
  const width = (view.querySelector('.squares') as HTMLElement).clientWidth;
  return { width, edge: view.scrollWidth - width };
}

function pinAt(
  view: HTMLElement,
  pixel: Point = [view.clientWidth / 2, view.clientHeight / 2],
): Pin {
  const { width, edge } = measure(view);
  const [x, y] = [view.scrollLeft + pixel[0] - edge, view.scrollTop + pixel[1]];
  return { spot: [x / width, y / width], pixel };
}

function scrollToPin(view: HTMLElement, { spot, pixel }: Pin): void {
  const { width, edge } = measure(view);
  view.scrollTo(edge + spot[0] * width - pixel[0], spot[1] * width - pixel[1]);
}

interface Zoom {
  factor: number;
  pin?: Pin;
}

function fingersOf(
  view: HTMLElement,
  event: TouchEvent,
): { spread: number; middle: Point } | undefined {
  const [a, b] = [event.touches[0], event.touches[1]];
  if (!a || !b) return undefined;
  const { left, top } = view.getBoundingClientRect();
  return {
    spread: Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1),
    middle: [(a.clientX + b.clientX) / 2 - left, (a.clientY + b.clientY) / 2 - top],
  };
}

// What lies between the fingers stays between them. One finger is left to the browser, which pans.
function usePinch(
  view: RefObject<HTMLElement>,
  factor: number,
  setZoom?: (zoom: Zoom) => void,
): void {
  const latest = useLatest(factor);
  useEffect(() => {
    const element = view.current;
    if (!element || !setZoom) return;
    let pinch: { perPixel: number; spot: Point } | undefined;
    const begin = (event: TouchEvent): void => {
      const fingers = element.contains(event.target as Node) && fingersOf(element, event);
      pinch = fingers
        ? { perPixel: latest.current / fingers.spread, spot: pinAt(element, fingers.middle).spot }
        : undefined;
    };
    const move = (event: TouchEvent): void => {
      const fingers = fingersOf(element, event);
      if (!pinch || !fingers) return;
      if (event.cancelable) event.preventDefault();
      const pin = { spot: pinch.spot, pixel: fingers.middle };
      setZoom({ factor: clampZoom(pinch.perPixel * fingers.spread), pin });
    };
    addEventListener('touchstart', begin, { capture: true, passive: true });
    element.addEventListener('touchmove', move, { passive: false });
    return () => removeEventListener('touchstart', begin, { capture: true });
  }, []);
}

interface StoredView {
  board: string;
  factor: number;
  spot: Point; // in the middle
  followed?: string;
}

const storedViews = (): StoredView[] => recall<StoredView[]>('zoomed boards') ?? [];

// A page may have several boards.
const nameOf = (view: HTMLElement): string =>
  `${location.pathname} ${[...document.querySelectorAll('.viewport')].indexOf(view)}`;

function storeView(view: HTMLElement, factor: number, followed?: string): void {
  const board = nameOf(view);
  const others = storedViews().filter((other) => other.board !== board);
  const own = factor > 1 ? [{ board, factor, spot: pinAt(view).spot, followed }] : [];
  remember('zoomed boards', [...own, ...others].slice(0, REMEMBERED_VIEWS));
}

function bringIntoView(view: HTMLElement, [x, y]: Point, size: number): void {
  const { width, edge } = measure(view);
  const [unit, half] = [width / size, (view.clientWidth - edge) / 2];
  const [left, top] = [x * unit - half, y * unit - half];
  const distance = Math.max(Math.abs(left - view.scrollLeft), Math.abs(top - view.scrollTop));
  if (distance > half - unit / 2) view.scrollTo({ left, top, behavior: 'smooth' });
}

interface Props {
  size: number;
  orientation: Color;
  followed?: string; // a square to keep in view
  occasion?: string; // when this changes, that square is brought back into view
  tools?: ComponentChildren; // below the board, beside the zoom
  children: ComponentChildren;
}

// The zoom, which outlasts a reload, and the function to call when the board has been panned.
function useZoom(
  view: RefObject<HTMLElement>,
  { size, orientation, followed, occasion }: Props,
): [number, (zoom: Zoom) => void, () => void] {
  const [zoom, setZoom] = useState<Zoom>({ factor: 1 });
  const seen = useRef<string>(); // the followed square that a restored view has had its look at
  const store = (): void => storeView(view.current as HTMLElement, zoom.factor, followed);
  usePinch(view, zoom.factor, size > 8 ? setZoom : undefined);
  useLayoutEffect(() => {
    const element = view.current as HTMLElement;
    const stored = size > 8 && storedViews().find(({ board }) => board === nameOf(element));
    if (!stored) return;
    seen.current = stored.followed;
    setZoom({ factor: clampZoom(stored.factor), pin: { ...pinAt(element), spot: stored.spot } });
  }, []);
  useLayoutEffect(() => {
    if (!zoom.pin) return;
    scrollToPin(view.current as HTMLElement, zoom.pin);
    store();
  }, [zoom]);
  useEffect(() => {
    if (view.current && followed && followed !== seen.current)
      bringIntoView(view.current, centreOf(followed, size, orientation), size);
    seen.current = undefined;
  }, [followed, occasion, orientation]);
  // The page's address may have changed since the board was last touched.
  const latest = useLatest(zoom.factor > 1 ? store : undefined);
  useEffect(() => {
    const leave = (): void => latest.current?.();
    addEventListener('pagehide', leave);
    return () => removeEventListener('pagehide', leave);
  }, []);
  return [zoom.factor, setZoom, store];
}

export function Frame(props: Props): JSX.Element {
  const { size, orientation, tools, children } = props;
  const view = useRef<HTMLDivElement>(null);
  const [zoom, setZoom, onScroll] = useZoom(view, props);
  const indices = [...Array(size).keys()];
  if (orientation === 'black') indices.reverse();
  return (
    <>
      <div class={`viewport ${zoom > 1 ? 'zoomed' : ''}`} ref={view} onScroll={onScroll}>
        <div class="frame" style={{ '--size': size, width: `${100 * zoom}%` }}>
          <div class="ranks" aria-hidden="true">
            {indices.map((rank) => (
              <span key={rank}>{rank + 1}</span>
            ))}
          </div>
          {children}
          <div class="files" aria-hidden="true">
            {indices.map((file) => (
              <span key={file}>{String.fromCharCode(97 + file)}</span>
            ))}
          </div>
        </div>
      </div>
      <div class="board-tools">
        {tools}
        {size > 8 && (
          <label class="zoom">
            Zoom
            <input
              type="range"
              min={1}
              max={MAX_ZOOM}
              step={0.25}
              value={zoom}
              onInput={({ currentTarget }) =>
                setZoom({
                  factor: currentTarget.valueAsNumber,
                  pin: pinAt(view.current as HTMLElement),
                })
              }
            />
          </label>
        )}
      </div>
    </>
  );
}
