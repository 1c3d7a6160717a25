// The filter that the library and insight share, as the address holds it and as the calls take it.
import { useState } from 'preact/hooks';
import type { GameFilter, LibraryGame } from '../api/library';
import type { Color, Line } from '../api/types';
import { useSettled } from '../common/hooks';
import { typedMoves } from '../common/notation';
import { addressOf, queryValue, useKeptAddress } from '../common/router';

const FIELDS = [
  ...['player', 'mine', 'color', 'result'],
  ...['since', 'until', 'speed', 'variant', 'position'],
] as const;
const TYPING_PAUSE_MS = 200;

// The fields as they were typed. `position` is a FEN or a line of moves.
export type Filter = Partial<Record<(typeof FIELDS)[number], string>>;
export type GameQuery = Line & GameFilter;

export const hasPlayer = ({ player, mine }: Filter): boolean => !!mine || !!player?.trim();

export const gamesAddress = (path: string, query: Record<string, string | undefined>): string =>
  addressOf(`/games/${path}`, query).replace(/\?$/, '');

// A colour, a win and a loss are a player's, so they lapse with the player.
function consistent(filter: Filter): Filter {
  const { player, mine, result } = filter;
  if (hasPlayer(filter)) return { ...filter, player: mine ? undefined : player };
  const isPlayers = result === 'win' || result === 'loss';
  return { ...filter, color: undefined, result: isPlayers ? undefined : result };
}

const filterOfAddress = (): Filter =>
  consistent(Object.fromEntries(FIELDS.map((name) => [name, queryValue(name)])));

// The server checks the values, and names one that is wrong.
function queryOf({ mine, position = '', ...texts }: Filter): GameQuery {
  const given = Object.entries(texts).map(([name, text]) => [name, text?.trim() || undefined]);
  const moves = typedMoves(position);
  const line = position.includes('/') ? { fen: position.trim() } : moves[0] ? { moves } : {};
  return { ...(Object.fromEntries(given) as GameQuery), mine: mine ? true : undefined, ...line };
}

// Undefined where the query has no player, or the player had both sides.
export function colorInGame(game: LibraryGame, { player, color }: GameQuery): Color | undefined {
  const isNamed = (side: Color): boolean => game[side].toLowerCase() === player?.toLowerCase();
  const sides = player ? (['white', 'black'] as const).filter(isNamed) : (game.you ?? []);
  return color ?? (sides.length === 1 ? sides[0] : undefined);
}

export interface Selection {
  filter: Filter;
  query: GameQuery; // of the filter, once typing has paused
  trail: string[]; // the cursors that led to the page in view; none on the first
  setFilter: (filter: Filter) => void;
  setTrail: (trail: string[]) => void;
}

function trailOfAddress(): string[] {
  const from = queryValue('from');
  const trail = typeof history.state === 'string' ? history.state.split(' ') : [];
  if (!from) return [];
  return trail.at(-1) === from ? trail : [from];
}

// Keeps a filter and a page of its results in the address, beside whatever else the page has there.
export function useSelection(path: string, more: Record<string, string> = {}): Selection {
  const [filter, setFields] = useState(filterOfAddress);
  const [trail, setTrail] = useState(trailOfAddress);
  useKeptAddress(gamesAddress(path, { ...filter, ...more, from: trail.at(-1) }), trail.join(' '));
  const wanted = queryOf(filter);
  const query = useSettled(wanted, JSON.stringify(wanted), TYPING_PAUSE_MS);
  const setFilter = (next: Filter): void => {
    setFields(consistent(next));
    setTrail([]);
  };
  return { filter, query, trail, setFilter, setTrail };
}
