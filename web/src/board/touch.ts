// Tells taps from drags, swipes and pinches. The board widget acts as soon as a finger lands, which
// is before anybody can know whether a second will follow. So it gets only the touches that pick a
// piece up, and any other counts when the finger is lifted.

const TAP_SLOP_PX = 16;

export interface TouchHandlers {
  picksUp: (touch: Touch) => boolean;
  putBack: () => void; // the touch that picked a piece up has become a pinch
  tap: (touch: Touch) => void;
  stroke: (from: Touch, to: Touch) => void; // one that has not scrolled anything
}

export function watchTouches(
  board: HTMLElement,
  handlers: TouchHandlers,
  signal: AbortSignal,
): void {
  let held: Touch | undefined;
  let isCarrying = false;
  const start = (event: TouchEvent): void => {
    const touch = event.touches.length === 1 ? event.touches[0] : undefined;
    const isOnBoard = board.contains(event.target as Node);
    if (isCarrying && !touch) handlers.putBack();
    isCarrying = isOnBoard && !!touch && handlers.picksUp(touch);
    held = isOnBoard && !isCarrying ? touch : undefined;
    if (isOnBoard && !isCarrying) event.stopPropagation();
  };
  const end = (event: TouchEvent): void => {
    const [from, to] = [held, event.changedTouches[0]];
    [held, isCarrying] = [undefined, false];
    // The browser lets no page cancel the end of a touch with which it has scrolled.
    if (!from || !to || !event.cancelable) return;
    event.preventDefault(); // or the tap would come again as a click
    if (Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) < TAP_SLOP_PX)
      handlers.tap(from);
    else handlers.stroke(from, to);
  };
  document.addEventListener('touchstart', start, { capture: true, passive: true, signal });
  board.addEventListener('touchend', end, { passive: false, signal });
}
