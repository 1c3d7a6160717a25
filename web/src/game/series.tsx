// The series that the board's arrows show, in words and pieces.
import type { JSX } from 'preact';
import type { Color } from '../api/types';
import { PieceIcon } from '../board/pieces';
import { ROLES, colorOf, roleOf } from '../common/notation';
import { counted, titleOf } from '../common/wording';
import type { Scene, ShownSeries } from './use-scene';

// From so many kinds of piece on, a phone has no room for the word.
const CROWDED_KINDS = 3;

// What a player took in that series, the greatest first.
export function Spoils({
  series,
  color,
}: {
  series?: ShownSeries;
  color: Color;
}): JSX.Element | null {
  const taken = series?.captures.flatMap((capture) => capture?.letter ?? []) ?? [];
  const kinds = Object.values(ROLES)
    .map((role) => taken.filter((letter) => roleOf(letter) === role && colorOf(letter) !== color))
    .flatMap(([letter, ...more]) => (letter ? [{ letter, count: more.length + 1 }] : []));
  if (kinds.length === 0) return null;
  const label = kinds.map(({ letter, count }) => counted(count, roleOf(letter))).join(', ');
  return (
    <span class="spoils" role="img" aria-label={`Took ${label}`} title={`Took ${label}`}>
      {kinds.length < CROWDED_KINDS && 'took'}
      {kinds.map(({ letter, count }) => (
        <span key={letter}>
          <PieceIcon letter={letter} />
          {count > 1 && count}
        </span>
      ))}
    </span>
  );
}

// Each move has the number of its arrow. One that has been played can be pressed, to go there.
export function SeriesMoves({ scene }: { scene: Scene }): JSX.Element | null {
  const { series, shown, show } = scene;
  if (!series) return null;
  const { first, side, san, captures } = series;
  const items = san.map((text, index) => {
    const capture = captures[index];
    const words = (
      <>
        <i class={capture ? 'takes' : ''} data-number={index + 1} />
        {text}
        {capture && <PieceIcon letter={capture.letter} />}
      </>
    );
    if (first === undefined) return [<span>{words}</span>, ' '];
    const count = first + index + 1;
    return [
      <button tabIndex={-1} aria-current={count === shown} data-repeats onClick={() => show(count)}>
        {words}
      </button>,
      ' ',
    ];
  });
  return (
    <div
      class={`series ${first === undefined ? 'draft' : 'played'}`}
      role="group"
      aria-label={first === undefined ? 'Your draft' : `${titleOf(side)}'s series`}
      tabIndex={0}
    >
      {items}
    </div>
  );
}

export function LastSeriesButton({ scene }: { scene: Scene }): JSX.Element {
  return (
    <button
      class="recall"
      title="Last series (l)"
      aria-pressed={scene.showsLast}
      disabled={!scene.toggleLast}
      data-repeats
      onClick={scene.toggleLast}
    >
      Last series
    </button>
  );
}
