// Coordinates round a board, and for a large one zoom and pan.
import type { ComponentChildren, JSX, RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Color } from '../api/types';
import { useLatest } from '../common/hooks';
import { centreOf } from './overlay';

const MAX_ZOOM = 3;
const clampZoom = (zoom: number): number => Math.min(Math.max(zoom, 1), MAX_ZOOM);

function spread({ touches: [a, b] }: TouchEvent): number {
  return a && b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
}

// On a zoomed board a touch is kept from the pieces, so the browser pans with a swipe and still
// makes a click of a tap.
function useGestures(
  view: RefObject<HTMLDivElement>,
  zoom: number,
  setZoom?: (zoom: number) => void,
): void {
  const latest = useLatest(zoom);
  useEffect(() => {
    const element = view.current;
    if (!element || !setZoom) return;
    let zoomPerPixel = 0;
    const start = (event: TouchEvent): void => {
      zoomPerPixel = spread(event) && latest.current / spread(event);
      if (latest.current > 1) event.stopPropagation();
    };
    const move = (event: TouchEvent): void => {
      if (zoomPerPixel && spread(event)) setZoom(clampZoom(zoomPerPixel * spread(event)));
    };
    element.addEventListener('touchstart', start, { capture: true, passive: true });
    element.addEventListener('touchmove', move, { passive: true });
  }, []);
}

function useCentredZoom(view: RefObject<HTMLDivElement>, zoom: number): void {
  const previous = useRef(zoom);
  useLayoutEffect(() => {
    const element = view.current;
    if (!element) return;
    const half = element.clientWidth / 2;
    const scaled = (scroll: number): number => ((scroll + half) * zoom) / previous.current - half;
    element.scrollTo(scaled(element.scrollLeft), scaled(element.scrollTop));
    previous.current = zoom;
  }, [zoom]);
}

function bringIntoView(element: HTMLElement, [x, y]: [number, number], size: number): void {
  const unit = element.scrollWidth / size;
  const half = element.clientWidth / 2;
  const [left, top] = [x * unit - half, y * unit - half];
  const distance = Math.max(Math.abs(left - element.scrollLeft), Math.abs(top - element.scrollTop));
  if (distance > half - unit / 2) element.scrollTo({ left, top, behavior: 'smooth' });
}

interface Props {
  size: number;
  orientation: Color;
  followed?: string; // a square to keep in view
  children: ComponentChildren;
}

export function Frame({ size, orientation, followed, children }: Props): JSX.Element {
  const view = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const canZoom = size > 8;
  useGestures(view, zoom, canZoom ? setZoom : undefined);
  useCentredZoom(view, zoom);
  useEffect(() => {
    if (view.current && followed)
      bringIntoView(view.current, centreOf(followed, size, orientation), size);
  }, [followed]);
  const indices = [...Array(size).keys()];
  if (orientation === 'black') indices.reverse();
  return (
    <>
      <div class={`viewport ${zoom > 1 ? 'zoomed' : ''}`} ref={view}>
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
      {canZoom && (
        <label class="zoom">
          Zoom
          <input
            type="range"
            min={1}
            max={MAX_ZOOM}
            step={0.25}
            value={zoom}
            onInput={(event) => setZoom(event.currentTarget.valueAsNumber)}
          />
        </label>
      )}
    </>
  );
}
