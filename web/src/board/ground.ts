// The one place that knows chessgroundx. It keys ranks 10 to 16 as ":" to "@", changes the turn
// after every move and would castle, so all of its state is set again from ours.
import { Chessground } from 'chessgroundx';
import type { Api } from 'chessgroundx/api';
import { cancel as cancelDrag } from 'chessgroundx/drag';
import type { Key, Piece, Role } from 'chessgroundx/types';
import type { Color } from '../api/types';
import { colorOf, placeOf, roleOf, splitMove, squareAt } from '../common/notation';
import type { Pieces } from '../common/notation';
import type { Brush, Shape } from './shapes';
import { watchTouches } from './touch';

export interface GroundState {
  pieces: Pieces;
  orientation: Color;
  turn: Color;
  player?: Color | 'both'; // with both, any piece goes anywhere
  moves: string[];
  premoves: string[];
  lastMove?: string;
  check: boolean;
  ply: number; // goes down when moves are taken back
}

export interface GroundEvents {
  move: (from: string, to: string) => void; // also one that is not among `moves`
  press: (square: string) => void;
  remove: (square: string) => void;
  draw?: (shape: Shape) => void; // without it, what is drawn lasts until the next click
}

const keyOf = (square: string): Key =>
  (square.charAt(0) + String.fromCharCode(49 + placeOf(square)[1])) as Key;
const squareOf = (key: string): string => squareAt(key.charCodeAt(0) - 97, key.charCodeAt(1) - 49);

// A role becomes a CSS class, and the piece set's classes are whole words.
const pieceOf = (letter: string): Piece => ({
  color: colorOf(letter),
  role: roleOf(letter) as Role,
});

function destinations(moves: string[]): Map<Key, Key[]> {
  const map = new Map<Key, Key[]>();
  for (const { from, to } of moves.map(splitMove)) {
    map.set(keyOf(from), [...(map.get(keyOf(from)) ?? []), keyOf(to)]);
  }
  return map;
}

export class Ground {
  private readonly api: Api;
  private readonly listening = new AbortController();
  private state?: GroundState;
  private pressed?: Key;
  private selectedBeforeTouch?: Key;

  constructor(
    private readonly element: HTMLElement,
    size: number,
    private readonly events: GroundEvents,
  ) {
    this.api = Chessground(element, {
      fen: Array(size).fill(size).join('/'),
      dimensions: { width: size, height: size },
      coordinates: false,
      autoCastle: false,
      disableContextMenu: true,
      kingRoles: ['king' as Role],
      animation: { enabled: false, duration: 180 },
      movable: {
        rookCastle: true,
        events: { after: (from, to) => events.move(squareOf(from), squareOf(to)) },
      },
      drawable: { defaultSnapToValidMove: false },
      premovable: {
        premoveFunc: (_, key) => destinations(this.state?.premoves ?? []).get(key) ?? [],
      },
      events: { select: (key) => events.press(squareOf(key)) },
    });
    const options = { capture: true, passive: true, signal: this.listening.signal };
    element.addEventListener('mousedown', (event) => this.noticePress(event), options);
    for (const type of ['mouseup', 'touchend'] as const) {
      document.addEventListener(type, (event) => this.noticeDrop(event), options);
    }
    if (events.draw)
      document.addEventListener('mouseup', (event) => this.noticeStroke(event), options);
    watchTouches(
      element,
      {
        picksUp: (touch) => this.picksUp(touch),
        putBack: () => this.putBack(),
        tap: (touch) => this.tap(touch),
        stroke: (from, to) => this.stroke(from, to),
      },
      this.listening.signal,
    );
  }

  show(state: GroundState): void {
    const { api } = this;
    if (state.ply < (this.state?.ply ?? 0)) api.cancelPremove();
    this.state = state;
    api.set({ orientation: state.orientation });
    api.setPieces(this.changes(state.pieces));
    const last = state.lastMove ? splitMove(state.lastMove) : undefined;
    api.set({
      turnColor: state.turn,
      check: state.check,
      lastMove: last && [keyOf(last.from), keyOf(last.to)],
      movable: {
        color: state.player,
        free: state.player === 'both',
        dests: destinations(state.moves),
      },
      premovable: { enabled: state.premoves.length > 0 },
      animation: { enabled: !matchMedia('(prefers-reduced-motion: reduce)').matches },
    });
    if (!state.player) api.cancelMove();
    else if (state.player === state.turn) api.playPremove();
  }

  // The widget erases its user's shapes at a click, but not these.
  showShapes(shapes: Shape[]): void {
    this.api.setAutoShapes(
      shapes.map(({ from, to, brush }) => ({
        orig: keyOf(from),
        dest: to === from ? undefined : keyOf(to),
        brush,
      })),
    );
  }

  // Lets the player go on with a series before the server has listed the next moves.
  keepTurn(): void {
    this.api.set({ turnColor: this.state?.turn, movable: { free: true } });
  }

  // What a click on the square would do.
  press(square: string): void {
    this.noticeRefusal(this.selected, keyOf(square));
    this.api.selectSquare(keyOf(square));
  }

  cancel(): void {
    this.api.cancelMove();
  }

  destroy(): void {
    this.listening.abort();
    this.api.destroy();
  }

  private changes(pieces: Pieces): Map<Key, Piece | undefined> {
    const changes = new Map<Key, Piece | undefined>();
    for (const key of this.api.state.boardState.pieces.keys()) changes.set(key, undefined);
    for (const [square, letter] of pieces) changes.set(keyOf(square), pieceOf(letter));
    return changes;
  }

  private keyAt(event: MouseEvent | TouchEvent | Touch): Key | undefined {
    const point = 'changedTouches' in event ? event.changedTouches[0] : event;
    return point && this.api.getKeyAtDomPos([point.clientX, point.clientY]);
  }

  private get selected(): Key | undefined {
    return this.api.state.selectable.selected as Key | undefined;
  }

  private get isZoomed(): boolean {
    return !!this.element.closest('.zoomed');
  }

  // The widget remembers where the board is, and does not notice the page moving it.
  private beginPress(): void {
    this.api.state.dom.bounds.clear();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  }

  private noticePress(event: MouseEvent): void {
    this.beginPress();
    if (event.button !== 0) return;
    this.pressed = this.keyAt(event);
    this.noticeRefusal(this.selected, this.pressed);
  }

  // Whether a touch lands on a piece that may be dragged, and cannot be the end of a move. On a
  // zoomed board a swipe pans instead.
  private picksUp(touch: Touch): boolean {
    this.beginPress();
    const { movable, boardState, turnColor } = this.api.state;
    const [key, from] = [this.keyAt(touch), (this.selectedBeforeTouch = this.selected)];
    const color = key && boardState.pieces.get(key)?.color;
    if (!key || !color || this.isZoomed) return false;
    if (movable.color !== 'both' && movable.color !== color) return false;
    if (!from || from === key) return true;
    return !movable.free && color === turnColor && !movable.dests?.get(from)?.includes(key);
  }

  // A piece that was chosen before a pinch is still chosen after it.
  private putBack(): void {
    const { state } = this.api;
    cancelDrag(state);
    state.selectable.selected = this.selectedBeforeTouch;
    state.dom.redraw();
  }

  private tap(touch: Touch): void {
    const key = this.keyAt(touch);
    if (!key) return;
    this.api.cancelPremove();
    if (key === this.selected) this.cancel();
    else this.press(squareOf(key));
  }

  // As with the mouse, it counts as two presses where no piece can move.
  private stroke(...ends: Touch[]): void {
    if (!this.events.draw || this.state?.player || this.isZoomed) return;
    for (const key of ends.map((touch) => this.keyAt(touch))) {
      if (key) this.events.press(squareOf(key));
    }
  }

  private noticeDrop(event: MouseEvent | TouchEvent): void {
    const drag = this.api.state.draggable.current;
    if (!drag?.started) return;
    const key = this.keyAt(event);
    if (key) this.noticeRefusal(drag.orig, key);
    else this.events.remove(squareOf(drag.orig));
  }

  // A shape is taken from the widget as it is finished. Where no piece can move, a drag counts as
  // two presses, of which the widget reports the first after a timeout.
  private noticeStroke(event: MouseEvent): void {
    const { drawable, dom } = this.api.state;
    const [sketch, pressed] = [drawable.current, this.pressed];
    drawable.current = this.pressed = undefined;
    const key = (sketch ?? pressed) && this.keyAt(event);
    if (sketch) dom.redraw();
    if (!key) return;
    const to = squareOf(key);
    if (sketch)
      this.events.draw?.({ from: squareOf(sketch.orig), to, brush: sketch.brush as Brush });
    else if (!this.state?.player && key !== pressed) setTimeout(() => this.events.press(to), 1);
  }

  // The widget drops an illegal move in silence. It is passed on, for the server to explain.
  private noticeRefusal(from: Key | undefined, to: Key | undefined): void {
    const { movable, boardState, turnColor } = this.api.state;
    if (!from || !to || movable.free || movable.color !== turnColor) return;
    if (boardState.pieces.get(to)?.color !== turnColor && !movable.dests?.get(from)?.includes(to)) {
      this.events.move(squareOf(from), squareOf(to));
    }
  }
}
