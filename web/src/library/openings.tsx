// The openings that cost a player most points.
import type { JSX } from 'preact';
import { ScoreBar } from '../analysis/explorer';
import { call } from '../api/connection';
import type { CostlyOpening, Score } from '../api/insight';
import { variantNamed } from '../api/session';
import type { Color, Value } from '../api/types';
import { useAnswer } from '../common/hooks';
import { fenFields } from '../common/notation';
import { counted, titleOf } from '../common/wording';
import { verdictText } from '../solve/wording';
import { Diagram } from '../board/diagram';
import { gamesAddress } from './filter';
import type { Filter, GameQuery } from './filter';
import { useScrollReturn } from './live';
import { useExploring } from './widgets';

export function ScoreLine({ score, color }: { score: Score; color: Color }): JSX.Element {
  const { games, wins, draws, losses } = score;
  const [white, black] = color === 'white' ? [wins, losses] : [losses, wins];
  return (
    <div class="score-line">
      <p>
        <span>
          <strong>{Math.round((100 * (wins + draws / 2)) / games)}%</strong> with {titleOf(color)}
        </span>{' '}
        <small>
          {counted(games, 'game')}: +{wins} ={draws} −{losses}
        </small>
      </p>
      <ScoreBar {...{ games, white, draws, black }} />
    </div>
  );
}

// The moves of a series game go without numbers, since a check may cut a series short.
function lineText({ line, san }: CostlyOpening): string {
  if (variantNamed(line.variant).series) return san.join(' ');
  const { number, side } = fenFields(line.fen);
  const first = 2 * number + Number(side === 'black');
  const lead = (ply: number): string =>
    ply % 2 === 0 ? `${ply / 2}.\u00a0` : ply === first ? `${number}…\u00a0` : '';
  return san.map((move, index) => lead(first + index) + move).join(' ');
}

interface Props {
  filter: Filter;
  query: GameQuery;
}

function Opening(props: Props & { opening: CostlyOpening; value?: Value }): JSX.Element {
  const { opening, value, filter, query } = props;
  const { line, fen, color, cost, thrown_wins } = opening;
  const { variant } = line;
  const start = line.fen === variantNamed(variant).start ? undefined : line.fen;
  const board = useExploring({ ...line, fen: start, player: query.player, color });
  const position = start ? fen : opening.san.join(' ');
  return (
    <li>
      <Diagram fen={fen} orientation={color} href={board.href} />
      <div class="stack grow">
        <h3>{lineText(opening)}</h3>
        <ScoreLine score={opening} color={color} />
        <p>
          <span class="lost">Costs {cost.toFixed(1)} points</span>
          {thrown_wins > 0 && ` · ${counted(thrown_wins, 'thrown win')}`}
          {value &&
            value.verdict !== 'unknown' &&
            ` · Proved: ${verdictText(value, fenFields(fen).side)}`}
        </p>
        <div class="links">
          <a {...board}>Open on the board</a>
          <a href={gamesAddress('library', { ...filter, color, variant, position })}>Its games</a>
        </div>
      </div>
    </li>
  );
}

export function CostlyOpenings(props: Props & { openings: CostlyOpening[] }): JSX.Element {
  const { openings } = props;
  const fens = openings.filter(({ line }) => variantNamed(line.variant).solver).map((o) => o.fen);
  const { value } = useAnswer(() => call('verdicts', { fens }), [fens.join()]);
  return (
    <>
      <p class="quiet">
        {openings[0]
          ? 'An opening’s cost is the points by which its games fall short of the player’s average with that colour.'
          : 'No opening stands out. It takes several games in one line that went worse than the rest.'}
      </p>
      <ul class="findings" aria-label="Costly openings" onClick={useScrollReturn(true)}>
        {openings.map((opening) => (
          <Opening
            {...props}
            key={`${opening.color} ${opening.fen}`}
            opening={opening}
            value={value?.values[fens.indexOf(opening.fen)]}
          />
        ))}
      </ul>
    </>
  );
}
