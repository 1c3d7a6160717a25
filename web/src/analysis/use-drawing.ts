// The arrows and circles of the position on the board. A mouse draws them with its right button.
// With a pen, any two presses do: on two squares for an arrow, and on one for a circle.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { shapesOf, withShapeToggled, withoutShapes } from '../board/shapes';
import type { Brush, Shape } from '../board/shapes';
import { fenFields } from '../common/notation';
import { announce } from '../common/widgets';
import type { Notebook } from '../studies/notebook';

export interface Drawing {
  shapes: Shape[];
  pen?: Brush; // while there is one, the pieces stay where they are
  setPen: (pen?: Brush) => void;
  draw: (shape: Shape) => void;
  press: (square: string) => void;
  erase?: () => void;
}

export function useDrawing({ cursor: { node }, edit }: Notebook, offersPens: boolean): Drawing {
  const [pen, setPen] = useState<Brush>();
  // A ref, since the second press may come before the page is drawn.
  const begun = useRef<Shape>();
  const [sketch, setSketch] = useState<Shape>();
  const begin = (shape?: Shape): void => setSketch((begun.current = shape));
  useLayoutEffect(() => setPen(undefined), [offersPens]);
  useLayoutEffect(() => begin(undefined), [node, pen]);
  const kept = useMemo(() => shapesOf(node.comment, fenFields(node.fen).size), [node.comment]);
  const shapes = useMemo(() => (sketch ? [...kept, sketch] : kept), [kept, sketch]);
  const draw = (shape: Shape): void => {
    edit(() => (node.comment = withShapeToggled(node.comment, shape)));
    const { brush, from, to } = shape;
    announce(from === to ? `${brush} circle on ${from}` : `${brush} arrow from ${from} to ${to}`);
  };
  const press = (square: string): void => {
    if (!pen) return;
    if (begun.current) draw({ ...begun.current, to: square });
    begin(begun.current ? undefined : { from: square, to: square, brush: pen });
  };
  const erase = (): void => edit(() => (node.comment = withoutShapes(node.comment)));
  return { shapes, pen, setPen, draw, press, erase: kept.length > 0 ? erase : undefined };
}
