// Makes a double click, a double tap, a double Enter and a key that is held count as one press, on
// the whole site. The second press is dropped before any handler sees it, as it might confirm what
// the first one asked, or hit whatever has taken the first one's place.
//
// A press lasts until the work that it began is done, and for a pause after that. Controls that are
// meant to be pressed in quick succession have the attribute data-repeats.

const PAUSE_MS = 500;
const TAP_SLOP_PX = 24;
const PRESSED = 'data-pressed';
const MOVING_KEYS = /^(Arrow|Page|Tab$)/;
// Other keys, such as that for Undo, count each time they are struck, though not while held.
const CONFIRMING_KEYS = ['Enter', ' ', 's'];

type PressOrigin = { key?: string; target?: Element; text?: string; x?: number; y?: number };

const pauses = new Set<() => void>();

// After typing or using the board, the next press is deliberate, so it need not wait.
function endPauses(): void {
  for (const end of pauses) end();
}

class Press {
  private holds = 0;
  private readonly controls: Element[] = [];

  constructor(readonly origin: PressOrigin = {}) {}

  get isLasting(): boolean {
    return this.holds > 0;
  }

  hold(work: Promise<unknown> = Promise.resolve()): void {
    const release = (): void => {
      if (!pauses.delete(release) || --this.holds > 0) return;
      for (const control of this.controls.splice(0)) control.removeAttribute(PRESSED);
    };
    const pause = (): void => {
      pauses.add(release);
      setTimeout(release, PAUSE_MS);
    };
    this.holds++;
    work.then(pause, pause);
  }

  take(control: Element): void {
    control.setAttribute(PRESSED, '');
    this.controls.push(control);
    this.hold();
  }
}

let press = new Press();
let isSecond = false;
let isMouse = false;
let isKeyDown = false;

export const isSecondPress = (): boolean => isSecond;

// Lets the latest press last until this work is done.
export function holdPress(work: Promise<unknown>): void {
  if (press.isLasting) press.hold(work);
}

// For the browser's own dialogs, whose keys the page does not see.
export async function pressesHaveStopped(): Promise<void> {
  do await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  while (isKeyDown);
}

// Returns whether this goes on with the last press.
function notePress(origin: PressOrigin, isAlike: boolean): boolean {
  const goesOn = isAlike && press.isLasting;
  if (!goesOn) press = new Press(origin);
  press.hold();
  return goesOn;
}

// The system counts a mouse's clicks, by the user's own setting. Not every phone counts taps.
function notePointer({ clientX: x, clientY: y, pointerType, target }: PointerEvent): void {
  const distance = Math.hypot(x - (press.origin.x ?? Infinity), y - (press.origin.y ?? Infinity));
  if (distance > TAP_SLOP_PX && (target as Element).closest('[data-repeats]')) endPauses();
  isMouse = pointerType === 'mouse';
  isSecond = notePress({ x, y }, distance <= TAP_SLOP_PX) && !isMouse;
}

function filterClick(event: MouseEvent): void {
  const target = event.target as Element;
  if (target.closest('[data-repeats]')) return;
  const control = target.closest('button, a, summary');
  if ((isSecond && event.detail > 0) || control?.hasAttribute(PRESSED)) {
    event.stopImmediatePropagation();
    event.preventDefault();
  } else if (control) press.take(control);
}

function filterKey(event: KeyboardEvent): void {
  const { key, repeat } = event;
  const target = event.target as Element;
  // Enter on a field that the last one has emptied means something else: it submits a series.
  const text = target instanceof HTMLInputElement ? target.value : undefined;
  const last = press.origin;
  const isAlike =
    key === last.key &&
    target === last.target &&
    text === last.text &&
    CONFIRMING_KEYS.includes(key);
  isKeyDown = true;
  isSecond = notePress({ key, target, text }, isAlike) || repeat;
  if (!isSecond || MOVING_KEYS.test(key) || target.closest('[data-repeats]')) return;
  event.stopImmediatePropagation();
  // Typing and scrolling go on, but Enter would press a button or submit a form.
  if (key === 'Enter' && !target.closest('textarea')) event.preventDefault();
}

export function dropSecondPresses(): void {
  const first = { capture: true };
  addEventListener('pointerdown', notePointer, first);
  addEventListener('mousedown', ({ detail }) => (isSecond ||= isMouse && detail > 1), first);
  addEventListener('click', filterClick, first);
  addEventListener('keydown', filterKey, first);
  addEventListener('keyup', () => (isKeyDown = false), first);
  addEventListener('blur', () => (isKeyDown = false));
  addEventListener('input', endPauses, first);
  // Enter after new text is a new press, even while the last one's work goes on.
  addEventListener('input', () => (press = new Press()), first);
}
