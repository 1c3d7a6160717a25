// Finds a place for the number of each arrow. No two numbers ever overlap. Beyond that a number keeps
// to its own arrow, and off arrowheads, short arrows, captures and pieces. Lengths are in squares.

export type Point = [x: number, y: number];

export interface Shaft {
  from: Point;
  to: Point;
}

// Something that a number should not cover, and the cost if it does.
export interface Obstacle {
  at: Point;
  radius: number;
  cost: number;
}

export interface BadgePlace {
  at: Point;
  anchor: Point; // on its arrow, to which a line leads if the two are apart
}

const STEP = 0.25;
const HEAD = 0.4; // from the middle of an arrowhead to that of its square
const TAIL = 0.35; // nearer to the start, a line would seem to lead to the move before
const SHORT = 1.5;
const COSTS = { head: 25, shortShaft: 25, otherShaft: 1.5, aside: 3.5, along: 0.2 };

export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
const lengthOf = ({ from, to }: Shaft): number => distance(from, to);

function pointOn(shaft: Shaft, along: number, aside = 0): Point {
  const { from, to } = shaft;
  const [x, y] = [(to[0] - from[0]) / lengthOf(shaft), (to[1] - from[1]) / lengthOf(shaft)];
  return [from[0] + along * x - aside * y, from[1] + along * y + aside * x];
}

// The nearest point of the shaft, between its tail and its head.
function anchorOn(shaft: Shaft, [x, y]: Point): Point {
  const { from, to } = shaft;
  const length = lengthOf(shaft);
  const along = ((x - from[0]) * (to[0] - from[0]) + (y - from[1]) * (to[1] - from[1])) / length;
  return pointOn(shaft, Math.min(Math.max(along, TAIL), length - 1.5 * HEAD));
}

function obstaclesOf(shaft: Shaft): Obstacle[] {
  const length = lengthOf(shaft);
  const head = { at: pointOn(shaft, length - HEAD), radius: 0.2, cost: COSTS.head };
  const middle = { at: pointOn(shaft, length / 2), radius: 0.2, cost: COSTS.shortShaft };
  return length < SHORT ? [head, middle] : [head];
}

const steps = (from: number, to: number, step: number): number[] =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);

function placesBeside(shaft: Shaft, radius: number): Point[] {
  const sides = [0, 1, -1, 2, -2, 3, -3, 4, -4].map((side) => side * (radius + 0.12));
  return steps(-2 * STEP, lengthOf(shaft) - HEAD, STEP).flatMap((along) =>
    sides.map((aside) => pointOn(shaft, along, aside)),
  );
}

function placesAnywhere(size: number, radius: number): Point[] {
  const lines = steps(radius, size - radius, radius);
  return lines.flatMap((x) => lines.map((y): Point => [x, y]));
}

function costOf(
  at: Point,
  own: Shaft,
  shafts: Shaft[],
  obstacles: Obstacle[],
  radius: number,
): number {
  const usual = pointOn(own, Math.min(0.4 * lengthOf(own), 1.5));
  let cost = COSTS.aside * distance(at, anchorOn(own, at)) + COSTS.along * distance(at, usual);
  for (const obstacle of obstacles) {
    const depth = 1 - distance(at, obstacle.at) / (radius + obstacle.radius);
    if (depth > 0) cost += obstacle.cost * (0.3 + depth);
  }
  const isOnAnother = shafts.some(
    (shaft) => shaft !== own && distance(at, anchorOn(shaft, at)) < radius,
  );
  return isOnAnother ? cost + COSTS.otherShaft : cost;
}

// Short arrows have the least choice, so they choose first. A full board leaves a number out.
export function placeBadges(
  shafts: Shaft[],
  marks: Obstacle[],
  size: number,
  radius: number,
): (BadgePlace | undefined)[] {
  const obstacles = [...marks, ...shafts.flatMap(obstaclesOf)];
  const places = new Map<Shaft, BadgePlace>();
  const taken: Point[] = [];
  // Badges may be squares, so they are kept apart as squares.
  const isFree = (at: Point): boolean =>
    at.every((part) => part >= radius && part <= size - radius) &&
    taken.every(([x, y]) => Math.max(Math.abs(x - at[0]), Math.abs(y - at[1])) > 2.1 * radius);
  for (const shaft of [...shafts].sort((a, b) => lengthOf(a) - lengthOf(b))) {
    const near = placesBeside(shaft, radius).filter(isFree);
    const free = near.length > 0 ? near : placesAnywhere(size, radius).filter(isFree);
    const costs = free.map((at) => costOf(at, shaft, shafts, obstacles, radius));
    const at = free[costs.indexOf(Math.min(...costs))];
    if (!at) break;
    taken.push(at);
    places.set(shaft, { at, anchor: anchorOn(shaft, at) });
  }
  return shafts.map((shaft) => places.get(shaft));
}
