// The board's Explorer panel: how the library's games went on from this position, beside what is
// proved of each move.
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { call } from '../api/connection';
import type { Exploration, GameFilter, Tally } from '../api/library';
import type { Knowledge, Move, Value } from '../api/types';
import { useAnswer, useSettled } from '../common/hooks';
import { MoveTable } from '../common/move-table';
import { Failure } from '../common/widgets';
import { VERBS, lengthText } from '../solve/wording';
import type { Cursor } from '../tree/use-cursor';
import { PlayerFilter, usePlayerFilter } from './player-filter';
import { ReachingGames } from './reaching-games';

// Long enough that stepping through a game, or typing a name, does not ask at every key.
const PAUSE_MS = 100;
// A narrower part of a bar has no room for its figure.
const LEAST_LABELLED_PERCENT = 20;
const NO_GAMES: Tally = { games: 0, white: 0, draws: 0, black: 0 };

// Unfinished games have no part in it.
export function ScoreBar({ white, draws, black }: Tally): JSX.Element | null {
  const finished = white + draws + black;
  if (finished === 0) return null;
  const label = `White won ${white}, drawn ${draws}, Black won ${black}`;
  return (
    <div class="score-bar" role="img" aria-label={label} title={label}>
      {Object.entries({ white, draws, black }).map(([name, count]) => {
        const percent = Math.round((100 * count) / finished);
        return (
          <span key={name} class={name} style={{ flexGrow: count }}>
            {percent >= LEAST_LABELLED_PERCENT && `${percent}%`}
          </span>
        );
      })}
    </div>
  );
}

type Row = Move & Tally & { value?: Value };

// A move that is proved to win is listed even if nobody has played it.
function rowsOf({ moves }: Exploration, knowledge?: Knowledge): Row[] {
  const values = knowledge?.moves ?? [];
  const unplayed = values
    .filter(({ uci, verdict }) => verdict === 'win' && !moves.some((move) => move.uci === uci))
    .map(({ uci, san }) => ({ uci, san, ...NO_GAMES }));
  return [...moves, ...unplayed].map((move) => ({
    ...move,
    value: values.find(({ uci }) => uci === move.uci),
  }));
}

function Cells({
  row,
  hasValue,
}: {
  row: Tally & { value?: Value };
  hasValue: boolean;
}): JSX.Element {
  const { games, value } = row;
  const isProved = value && value.verdict !== 'unknown';
  return (
    <>
      <td class="count">{games.toLocaleString()}</td>
      <td class="results">
        <ScoreBar {...row} />
      </td>
      {hasValue && (
        <td class={value?.verdict}>{isProved && VERBS[value.verdict] + lengthText(value)}</td>
      )}
    </>
  );
}

function NoGames({ player, mine, color }: GameFilter): JSX.Element | null {
  const { value } = useAnswer(() => call('library_games', { count: 1 }), []);
  if (!value) return null;
  const whose = player || mine ? ` of ${player ?? 'yours'}${color ? ` with ${color}` : ''}` : '';
  return value.games.length > 0 ? (
    <p class="quiet wraps">No game{whose} reached this position.</p>
  ) : (
    <p>
      Your library has no games yet. <a href="/games/library">Import some</a>, from a file or from
      lichess.
    </p>
  );
}

interface Props {
  variant: string;
  cursor: Cursor;
  hasSolver: boolean;
  knowledge?: Knowledge;
  onPoint: (uci?: string) => void;
}

export function ExplorerPanel(props: Props): JSX.Element {
  const { variant, cursor, hasSolver, knowledge, onPoint } = props;
  const [choice, choose, named] = usePlayerFilter();
  const filter = choice.mine && !named.player ? { mine: true, color: choice.color } : named;
  const wanted = { variant, fen: cursor.node.fen, ...filter };
  const query = useSettled(wanted, JSON.stringify(wanted), PAUSE_MS);
  const { value, error } = useAnswer(() => call('explore', query), [query]);
  // The last answer stays until the next has come, so that the panel does not jump.
  const last = useRef<{ query: typeof query; found: Exploration; rows: Row[] }>();
  if (value && query.fen === wanted.fen)
    last.current = { query, found: value, rows: rowsOf(value, knowledge) };
  const shown = error ? undefined : last.current;
  const isStale = shown?.query.fen !== wanted.fen;
  return (
    <>
      <PlayerFilter choice={choice} onChange={choose} offersMine />
      <Failure text={error} />
      {shown && (
        <div class="explorer stack" aria-busy={isStale}>
          <MoveTable
            headings={['Games', 'White / draw / Black', ...(hasSolver ? ['Proved'] : [])]}
            rows={shown.rows}
            cells={(row) => <Cells row={row} hasValue={hasSolver} />}
            total={shown.found.games > 0 && <Cells row={shown.found} hasValue={hasSolver} />}
            onChoose={(uci) => !isStale && void cursor.play(uci)}
            onPoint={(uci) => !isStale && onPoint(uci)}
          />
          {shown.found.games > 0 ? (
            <ReachingGames query={shown.query} />
          ) : (
            <NoGames {...shown.query} />
          )}
        </div>
      )}
    </>
  );
}
