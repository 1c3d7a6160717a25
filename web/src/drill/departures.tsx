// Where a player's games in the library left a repertoire.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { PlayerFilter, usePlayerFilter } from '../analysis/player-filter';
import { callPatiently } from '../api/connection';
import type { Departure } from '../api/drill';
import type { Color } from '../api/types';
import { GameLink } from '../common/game-link';
import { useAnswer, useSettled } from '../common/hooks';
import { Failure } from '../common/widgets';
import { counted, sanOf, titleOf } from '../common/wording';
import { addressFor } from '../tree/load';
import type { Node } from '../tree/tree';

import { moverOf, nodesTo, numberedText, turnEnds } from '../tree/turns';
import { variantsOf } from './repertoire';
import type { OpenChapter, Repertoire, Spot } from './repertoire';

const TYPING_PAUSE_MS = 300;
const ROWS_AT_A_TIME = 8;

interface Props {
  repertoire: Repertoire;
  chapters: OpenChapter[];
}

type Row = Departure & { spot: Spot };

interface Findings {
  games: number; // that reached the repertoire
  followed: number;
  rows: Row[];
}

// The whole study is the repertoire, since a game that goes on in another chapter has not left it.
// Without a name, the games are those that the key has played on this site.
async function findDepartures({ repertoire, chapters }: Props, player?: string): Promise<Findings> {
  const { color, spots, lineEnds } = repertoire;
  const findings: Findings = { games: 0, followed: 0, rows: [] };
  const isEnd = new Set(lineEnds);
  for (const variant of variantsOf(chapters)) {
    const sound = spots.filter((s) => s.chapter.tree.variant === variant && !s.followsMistake);
    const unique = (some: Spot[]): Spot[] => {
      const ranked = [...some.filter(({ chapter }) => chapters.includes(chapter)), ...some];
      return [...new Map(ranked.reverse().map((spot) => [spot.id, spot])).values()];
    };
    const inner = unique(sound.filter((spot) => !isEnd.has(spot)));
    const fens = inner.map(({ node }) => node.fen);
    const ends = unique(sound.filter((spot) => isEnd.has(spot))).map(({ node }) => node.fen);
    const answer = await callPatiently('departures', {
      variant,
      player,
      mine: !player,
      color,
      fens,
      ends,
    });
    findings.games += answer.games;
    findings.followed += answer.followed;
    const rows = answer.departures.map((row) => ({ ...row, spot: inner[row.position] as Spot }));
    findings.rows.push(...rows.filter(({ spot }) => chapters.includes(spot.chapter)));
  }
  findings.rows.sort((a, b) => b.games - a.games);
  return findings;
}

function scoreText({ games, white, draws, black }: Departure, color: Color): string {
  const [wins, losses] = color === 'white' ? [white, black] : [black, white];
  const decided = wins + draws + losses;
  const share = decided ? `, ${Math.round((100 * (wins + draws / 2)) / decided)}%` : '';
  return `${counted(games, 'game')}: +${wins} =${draws} −${losses}${share}`;
}

function reachText({ games, followed }: Findings, color: Color, player?: string): string {
  const whose = `${player ? `of ${player}` : 'of yours on this site'} as ${titleOf(color)}`;
  if (games === 0) return `No game ${whose} reached the study.`;
  return `${counted(games, 'game')} ${whose} reached the study, and ${followed.toLocaleString()} followed it to the end.`;
}

// What any chapter gives in the spot's position.
function expectedText({ color, decisions, spots }: Repertoire, { id, node }: Spot): string {
  const turns =
    moverOf(node) === color
      ? (decisions.get(id)?.answers ?? [])
      : spots
          .filter((spot) => spot.id === id)
          .flatMap(({ node: start }) => turnEnds(start).map((end) => ({ start, end })));
  const texts = [...new Set(turns.map(({ start, end }) => sanOf(nodesTo(end, start))))];
  return texts.length > 0 ? `The study has ${texts.join(', ')}.` : '';
}

function DepartureRow({ row, repertoire }: { row: Row; repertoire: Repertoire }): JSX.Element {
  const { spot, moves, examples } = row;
  const { tree } = spot.chapter;
  const { color } = repertoire;
  let end: Node = spot.node;
  for (const move of moves) end = { ...move, parent: end, children: [] };
  const isOwn = moverOf(spot.node) === color;
  return (
    <li>
      <details>
        <summary>
          <strong class={isOwn ? 'own' : ''}>
            {isOwn ? 'You' : 'Your opponent'} played {numberedText(tree, nodesTo(end, spot.node))}
          </strong>{' '}
          <span>{scoreText(row, color)}</span>
          <small>
            {spot.node.parent && `After ${numberedText(tree, nodesTo(spot.node))}. `}
            {expectedText(repertoire, spot)}
          </small>
        </summary>
        <a href={`${addressFor('/analysis', tree, end)}&color=${color}`}>Open on the board</a>
        {examples.map((game) => (
          <GameLink key={game.id} game={game} ply={game.ply} color={color} />
        ))}
      </details>
    </li>
  );
}

export function Departures(props: Props): JSX.Element {
  const { repertoire } = props;
  const [choice, choose, filter] = usePlayerFilter();
  const player = useSettled(filter.player, filter.player ?? '', TYPING_PAUSE_MS);
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const { value, error } = useAnswer(() => findDepartures(props, player), [player]);
  return (
    <section class="stack" aria-label="Where your games left the repertoire">
      <h2>Where your games left the repertoire</h2>
      <PlayerFilter
        choice={choice}
        onChange={choose}
        placeholder="Your name in your games"
        isNameOnly
      />
      <Failure text={error} />
      {value && <p role="status">{reachText(value, repertoire.color, player)}</p>}
      <ul class="games departures">
        {value?.rows.slice(0, shown).map((row, index) => (
          <DepartureRow key={`${player} ${index}`} row={row} repertoire={repertoire} />
        ))}
      </ul>
      {value && value.rows.length > shown && (
        <button onClick={() => setShown(shown + 2 * ROWS_AT_A_TIME)}>Rarer departures</button>
      )}
    </section>
  );
}
