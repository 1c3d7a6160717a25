// A cursor that lets the keyboard do what a click does.
import type { JSX, RefObject } from 'preact';
import { useState } from 'preact/hooks';
import type { Color } from '../api/types';
import { announce } from '../common/announcer';
import { colorOf, fenFields, placeOf, readPieces, roleOf, squareAt } from '../common/notation';
import type { Ground } from './ground';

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
export function useKeyboard(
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
