// A board for the mouse, touch and the keyboard. It shows what it is given, and knows no rules.
import type { ComponentChildren, JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Color, Position } from '../api/types';
import { useLatest } from '../common/hooks';
import {
  colorOf,
  fenFields,
  placeOf,
  readPieces,
  roleOf,
  splitMove,
  squareAt,
} from '../common/notation';
import { announce } from '../common/widgets';
import { Frame } from './frame';
import { Ground } from './ground';
import type { GroundState } from './ground';
import { Overlay } from './overlay';
import type { Arrow } from './overlay';
import { Promotion } from './pieces';
import type { Shape } from './shapes';

const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

function stepped(square: string, step: [number, number], size: number, orientation: Color): string {
  const sign = orientation === 'white' ? 1 : -1;
  const within = (index: number): number => Math.min(Math.max(index, 0), size - 1);
  const [file, rank] = placeOf(square);
  return squareAt(within(file + sign * step[0]), within(rank + sign * step[1]));
}

function describeSquare(square: string, fen: string): string {
  const letter = readPieces(fen).get(square);
  return letter ? `${square}, ${colorOf(letter)} ${roleOf(letter)}` : square;
}

// Returns the cursor while it is in use, and the attributes of the element that takes the keys.
function useKeyboard(
  ground: RefObject<Ground>,
  fen: string,
  orientation: Color,
): [string | undefined, JSX.HTMLAttributes<HTMLDivElement>] {
  const { size } = fenFields(fen);
  const [cursor, setCursor] = useState(squareAt(size / 2, size / 2 - 1));
  const [isShown, setShown] = useState(false);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (step) {
      const next = stepped(cursor, step, size, orientation);
      setCursor(next);
      announce(describeSquare(next, fen));
    } else if (event.key === 'Enter' || event.key === ' ') ground.current?.press(cursor);
    else if (event.key === 'Escape') ground.current?.cancel();
    else return;
    setShown(true);
    event.preventDefault();
  };
  return [
    isShown ? cursor : undefined,
    {
      role: 'application',
      tabIndex: 0,
      'aria-label':
        'Board. Arrow keys move the cursor, and Enter picks a piece up or puts it down.',
      onKeyDown,
      onFocus: (event) => setShown(event.currentTarget.matches(':focus-visible')),
      onBlur: () => setShown(false),
    },
  ];
}

export interface BoardProps {
  fen: string;
  orientation: Color;
  position?: Position; // of that FEN, once the server has described it
  player?: Color | 'both';
  lastMove?: string;
  arrows?: Arrow[];
  hint?: { text: string; square?: string }; // its square is ringed, and brought into view
  shapes?: Shape[];
  movesLeft?: number; // of a series whose moves `onMove` takes in a queue
  // When its promise settles the board shows `fen` again, so a move stays only if `fen` has changed.
  onMove?: (uci: string) => Promise<unknown> | undefined;
  onPress?: (square: string) => void;
  onRemove?: (square: string) => void;
  onDraw?: (shape: Shape) => void; // by the right button, or with Shift
  tools?: ComponentChildren; // below the squares
  cover?: ComponentChildren; // over the squares, and zoomed with them
  children?: ComponentChildren;
}

const movesOf = ({ position, player }: BoardProps): string[] =>
  position?.side === player ? (position?.legal.map((move) => move.uci) ?? []) : [];

function groundState(props: BoardProps): GroundState {
  const { fen, orientation, position, player, lastMove } = props;
  const { side, number } = fenFields(fen);
  return {
    pieces: readPieces(fen),
    turn: side,
    ply: 2 * number + Number(side === 'black'),
    moves: movesOf(props),
    orientation,
    player,
    lastMove,
    premoves: position?.premoves.split(' ').filter(Boolean) ?? [],
    check: position?.check ?? false,
  };
}

interface Mover {
  ground: RefObject<Ground>;
  promotions?: string[]; // the moves to choose from, while a pawn waits
  finish: (uci?: string) => Promise<void>;
}

function useGround(element: RefObject<HTMLElement>, props: BoardProps): Mover {
  const { fen, orientation, position, player, lastMove } = props;
  const ground = useRef<Ground>(null);
  const latest = useLatest(props);
  const [promotions, setPromotions] = useState<string[]>();
  const [settled, setSettled] = useState(0);
  const unanswered = useRef(0);
  const finish = async (uci?: string): Promise<void> => {
    setPromotions(undefined);
    if (++unanswered.current < (latest.current.movesLeft ?? 0)) ground.current?.keepTurn();
    if (uci) await latest.current.onMove?.(uci);
    unanswered.current--;
    setSettled((count) => count + 1);
  };
  const move = (from: string, to: string): void => {
    const choices = movesOf(latest.current).filter(
      (uci) => splitMove(uci).promotion && uci.slice(0, -1) === from + to,
    );
    if (choices.length > 0) setPromotions(choices);
    else void finish(from + to);
  };
  useLayoutEffect(() => {
    ground.current = new Ground(element.current as HTMLElement, fenFields(fen).size, {
      move,
      press: (square) => latest.current.onPress?.(square),
      remove: (square) => latest.current.onRemove?.(square),
      draw: props.onDraw && ((shape) => latest.current.onDraw?.(shape)),
    });
    return () => ground.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    if (unanswered.current === 0) ground.current?.show(groundState(props));
  }, [fen, orientation, position?.fen, player, lastMove, settled]);
  useLayoutEffect(() => setPromotions(undefined), [fen, player]);
  return { ground, promotions, finish };
}

function SizedBoard(props: BoardProps): JSX.Element {
  const { fen, orientation, position, lastMove, hint, arrows = [] } = props;
  const { size, side } = fenFields(fen);
  const element = useRef<HTMLDivElement>(null);
  const { ground, promotions, finish } = useGround(element, props);
  const [cursor, keyboard] = useKeyboard(ground, fen, orientation);
  useLayoutEffect(() => ground.current?.showShapes(props.shapes ?? []), [props.shapes]);
  return (
    <div class={`board ${size > 8 ? 'large' : ''}`} data-fen={fen}>
      <Frame
        size={size}
        orientation={orientation}
        followed={cursor ?? hint?.square ?? (lastMove && splitMove(lastMove).to)}
        occasion={hint?.text}
        tools={props.tools}
      >
        <div class="squares" data-repeats {...keyboard}>
          <div ref={element} />
          <Overlay
            fen={fen}
            size={size}
            orientation={orientation}
            arrows={arrows}
            hinted={hint?.square}
            forced={position?.must_capture ? movesOf(props) : []}
            cursor={cursor}
          />
          {props.cover}
        </div>
      </Frame>
      {promotions && <Promotion moves={promotions} color={side} onChoose={finish} />}
      {props.children}
    </div>
  );
}

export function Board(props: BoardProps): JSX.Element {
  return <SizedBoard key={fenFields(props.fen).size} {...props} />;
}
