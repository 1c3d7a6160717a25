// A board for the mouse, touch and the keyboard. It shows what it is given, and knows no rules.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Color, Position } from '../api/types';
import { announce } from '../common/announcer';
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
import { Frame } from './frame';
import { Ground } from './ground';
import { Overlay } from './overlay';
import type { Arrow } from './overlay';
import { Promotion } from './promotion';

export interface BoardProps {
  fen: string;
  orientation: Color;
  position?: Position; // of that FEN, once the server has described it
  player?: Color | 'both';
  lastMove?: string;
  arrows?: Arrow[];
  // The board returns to `fen` when this ends, so it must have changed that for the move to stay.
  onMove?: (uci: string) => Promise<unknown> | undefined;
  onPress?: (square: string) => void;
  onRemove?: (square: string) => void;
  children?: ComponentChildren;
}

const CURSOR_STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

function stepped(square: string, step: [number, number], { fen, orientation }: BoardProps): string {
  const sign = orientation === 'white' ? 1 : -1;
  const within = (index: number): number => Math.min(Math.max(index, 0), fenFields(fen).size - 1);
  const [file, rank] = placeOf(square);
  return squareAt(within(file + sign * step[0]), within(rank + sign * step[1]));
}

function describeSquare(square: string, fen: string): string {
  const letter = readPieces(fen).get(square);
  return letter ? `${square}, ${colorOf(letter)} ${roleOf(letter)}` : square;
}

function SizedBoard(props: BoardProps): JSX.Element {
  const { fen, orientation, position, player, lastMove, arrows = [] } = props;
  const { size, side } = fenFields(fen);
  const element = useRef<HTMLDivElement>(null);
  const ground = useRef<Ground>();
  const latest = useLatest(props);
  const [promotions, setPromotions] = useState<string[]>();
  const [settled, setSettled] = useState(0);
  const [cursor, setCursor] = useState(squareAt(size / 2, size / 2 - 1));
  const [hasCursor, setHasCursor] = useState(false);
  const moves = player === side && position ? position.legal.map((move) => move.uci) : [];

  const finish = async (uci?: string): Promise<void> => {
    setPromotions(undefined);
    if (uci) await latest.current.onMove?.(uci);
    setSettled((count) => count + 1);
  };
  const begin = (from: string, to: string): void => {
    const legal = latest.current.position?.legal.map((move) => move.uci) ?? [];
    const choices = legal.filter(
      (uci) => splitMove(uci).promotion && uci.slice(0, -1) === from + to,
    );
    if (choices.length > 0) setPromotions(choices);
    else void finish(from + to);
  };
  const byKey = (event: KeyboardEvent): void => {
    const step = CURSOR_STEPS[event.key];
    if (step) {
      const next = stepped(cursor, step, props);
      setCursor(next);
      announce(describeSquare(next, fen));
    } else if (event.key === 'Enter' || event.key === ' ') ground.current?.press(cursor);
    else if (event.key === 'Escape') ground.current?.cancel();
    else return;
    setHasCursor(true);
    event.preventDefault();
  };

  useLayoutEffect(() => {
    ground.current = new Ground(element.current as HTMLElement, size, {
      move: begin,
      press: (square) => latest.current.onPress?.(square),
      remove: (square) => latest.current.onRemove?.(square),
    });
    return () => ground.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    const premoves = position?.premoves.split(' ').filter(Boolean) ?? [];
    const check = position?.check ?? false;
    ground.current?.show({
      pieces: readPieces(fen),
      orientation,
      turn: side,
      player,
      moves,
      premoves,
      lastMove,
      check,
    });
  }, [fen, orientation, position?.fen, player, lastMove, settled]);
  useEffect(() => setPromotions(undefined), [fen, player]);

  return (
    <div class="board" data-fen={fen}>
      <Frame
        size={size}
        orientation={orientation}
        followed={hasCursor ? cursor : lastMove && splitMove(lastMove).to}
      >
        <div
          class="squares"
          role="application"
          tabIndex={0}
          onKeyDown={byKey}
          aria-label="Board. Arrow keys move the cursor, and Enter picks a piece up or puts it down."
          onFocus={(event) => setHasCursor(event.currentTarget.matches(':focus-visible'))}
          onBlur={() => setHasCursor(false)}
        >
          <div ref={element} />
          <Overlay
            size={size}
            orientation={orientation}
            arrows={arrows}
            captures={position?.must_capture ? moves : []}
            cursor={hasCursor ? cursor : undefined}
          />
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
