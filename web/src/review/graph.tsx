// White's expected points through a game, with a dot at each marked turn.
import type { JSX } from 'preact';

const [WIDTH, HEIGHT] = [300, 64];

export interface GraphPoint {
  share?: number;
  nag?: number;
}

interface Props {
  points: GraphPoint[]; // the start, and the end of each turn
  current: number; // -1 outside the main line
  onChoose: (index: number) => void;
}

export function Graph({ points, current, onChoose }: Props): JSX.Element {
  const last = Math.max(points.length - 1, 1);
  const x = (index: number): number => (WIDTH * index) / last;
  const y = (share: number): number => HEIGHT * (0.94 - 0.88 * share);
  // A turn without a score is grey, since the dark ground would say that Black wins.
  const gaps = points.slice(1).map(({ share }, index) => {
    const isKnown = share !== undefined && points[index]?.share !== undefined;
    return isKnown ? '' : `M${x(index)} 0H${x(index + 1)}V${HEIGHT}H${x(index)}Z`;
  });
  const outline = points.map(({ share }, index) => {
    if (share === undefined) return '';
    const opening = points[index - 1]?.share === undefined ? `M${x(index)} ${HEIGHT}` : '';
    const closing = points[index + 1]?.share === undefined ? `V${HEIGHT}Z` : '';
    return `${opening}L${x(index)} ${y(share)}${closing}`;
  });
  const choose = (event: JSX.TargetedMouseEvent<SVGSVGElement>): void => {
    const box = event.currentTarget.getBoundingClientRect();
    onChoose(Math.round(((event.clientX - box.left) / box.width) * last));
  };
  return (
    <svg
      class="graph"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="Evaluation through the game"
      onClick={choose}
    >
      <path class="gap" d={gaps.join('')} />
      <path d={outline.join('')} />
      <line class="level" x2={WIDTH} y1={HEIGHT / 2} y2={HEIGHT / 2} />
      {current >= 0 && <line class="here" x1={x(current)} x2={x(current)} y2={HEIGHT} />}
      {points.map(
        ({ share, nag }, index) =>
          nag &&
          share !== undefined && (
            <circle key={index} data-mark={nag} cx={x(index)} cy={y(share)} r={3} />
          ),
      )}
    </svg>
  );
}
