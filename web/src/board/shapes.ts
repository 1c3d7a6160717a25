// The arrows and circles that a user draws, kept in a comment as [%cal Ge2e4] and [%csl Rp16].
import { placeOf } from '../common/notation';
import { commandsOf, withCommand } from '../tree/comment';

export const BRUSHES = ['green', 'red', 'blue', 'yellow'] as const;
export type Brush = (typeof BRUSHES)[number];

// A circle ends where it begins.
export interface Shape {
  from: string;
  to: string;
  brush: Brush;
}

const letterOf = (brush: Brush): string => brush.charAt(0).toUpperCase();

function codesOf(comment: string | undefined, command: string): string[] {
  return commandsOf(comment)
    .flatMap(([name, value]) => (name === command ? value.split(/[\s,]+/) : []))
    .filter(Boolean);
}

// What cannot be drawn on a board of this size is left out here, but stays in the comment.
export function shapesOf(comment: string | undefined, size: number): Shape[] {
  const codes = new Set([...codesOf(comment, 'csl'), ...codesOf(comment, 'cal')]);
  return [...codes].flatMap((code) => {
    const [, letter, from = '', to = from] =
      /^(.)([a-p][1-9]\d?)([a-p][1-9]\d?)?$/.exec(code) ?? [];
    const brush = BRUSHES.find((other) => letterOf(other) === letter);
    const fits = [...placeOf(from), ...placeOf(to)].every((index) => index < size);
    return brush && fits ? [{ from, to, brush }] : [];
  });
}

// Drawing a shape again erases it, or gives it the new colour.
export function withShapeToggled(
  comment: string | undefined,
  { from, to, brush }: Shape,
): string | undefined {
  const [command, squares] = from === to ? ['csl', from] : ['cal', from + to];
  const drawn = letterOf(brush) + squares;
  const codes = codesOf(comment, command);
  const others = codes.filter((code) => code.slice(1) !== squares);
  return withCommand(
    comment,
    command,
    (codes.includes(drawn) ? others : [...others, drawn]).join(),
  );
}

export const withoutShapes = (comment?: string): string | undefined =>
  withCommand(withCommand(comment, 'cal'), 'csl');
