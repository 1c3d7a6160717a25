// Fetches a player's Antichess games from lichess's public export, and relays them to the library.
//
// The games are asked for oldest first, and a bookmark moves up behind those that are stored, so a
// fetch may break off anywhere without leaving a gap. The library's newest game could not serve as
// the bookmark: a file may have brought it, without the games before it.
import { postPatiently } from '../api/connection';
import { recall, remember, rememberedNames } from '../common/storage';
import { NO_COUNTS, uploadGames } from './upload';
import type { Outcome } from './upload';

const EXPORT_URL = 'https://lichess.org/api/games/user/';
const NAME = /^[a-z\d][\w-]{1,29}$/i;
const NOT_FOUND = 404;
const TOO_MANY_REQUESTS = 429;
const RATE_LIMIT_MS = 60_000;
const BATCH_MS = 2000;
const BATCH_GAMES = 500;
const MAX_REFUSALS = 100;
const BOOKMARK = 'lichess-bookmark 1';
const RESUMES_AT = 'lichess-resumes-at';
const GAME_END = /\s(?:1-0|0-1|1\/2-1\/2|\*)[ \r]*\n/g;

export interface LichessFetch {
  name: string;
  key: string;
  signal: AbortSignal;
  onProgress: (soFar: Outcome & { resumesAt?: number }) => void;
}

// It holds only while the library still has as many of the player's games up to that day.
interface Bookmark {
  since: number;
  games: number;
}

// Takes a name, "@name" or the address of a profile.
export function lichessName(text: string): string {
  const name = text.trim().replace(/^(?:.*lichess\.org\/@\/([^/?#]*).*|@(.*))$/, '$1$2');
  if (!NAME.test(name))
    throw new Error('A lichess name has 2 to 30 letters, digits, hyphens and underscores.');
  return name;
}

export function forgetBookmarks(): void {
  for (const name of rememberedNames(BOOKMARK)) remember(name, undefined);
}

const bookmarkName = ({ key, name }: LichessFetch): string =>
  `${BOOKMARK} ${key.slice(0, 6)} ${name.toLowerCase()}`;

async function gamesUntil(time: number, { name, key }: LichessFetch): Promise<number> {
  const until = new Date(time).toISOString().slice(0, 10);
  return (await postPatiently('library_summary', { player: name, until }, key)).games;
}

async function bookmarkedTime(job: LichessFetch): Promise<number | undefined> {
  const mark = recall<Bookmark>(bookmarkName(job));
  return mark && (await gamesUntil(mark.since, job)) >= mark.games ? mark.since : undefined;
}

const tagOf = (game: string, name: string): string =>
  new RegExp(`^\\[${name} "(.*)"\\]`, 'm').exec(game)?.[1] ?? '';

// NaN if the tags do not say.
const startOf = (game: string): number =>
  Date.parse(`${tagOf(game, 'UTCDate').replaceAll('.', '-')}T${tagOf(game, 'UTCTime')}Z`);

const isOngoing = (game: string): boolean => tagOf(game, 'Termination') === 'Unterminated';

function waitUntil(time: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, time - Date.now());
    signal.addEventListener('abort', () => resolve());
  });
}

// After a 429 lichess wants a full minute of silence, so a reload does not shorten the wait.
async function openExport(job: LichessFetch): Promise<ReadableStream<BufferSource>> {
  const { name, signal, onProgress } = job;
  const query = new URLSearchParams('perfType=antichess&sort=dateAsc&clocks=true&ongoing=true');
  const since = await bookmarkedTime(job);
  if (since) query.set('since', String(since));
  let resumesAt = Math.min(recall<number>(RESUMES_AT) ?? 0, Date.now() + RATE_LIMIT_MS);
  for (;;) {
    if (resumesAt > Date.now()) {
      onProgress({ ...NO_COUNTS, resumesAt });
      await waitUntil(resumesAt, signal);
      onProgress(NO_COUNTS);
    }
    const request = { headers: { accept: 'application/x-chess-pgn' }, signal };
    const response = await fetch(`${EXPORT_URL}${name}?${query}`, request).catch(() => {
      throw new Error('lichess could not be reached; try again in a minute');
    });
    if (response.ok) return response.body ?? new Blob().stream();
    if (response.status === NOT_FOUND) throw new Error(`lichess has no player named ${name}`);
    if (response.status !== TOO_MANY_REQUESTS)
      throw new Error(`lichess answered with the status ${response.status}`);
    resumesAt = Date.now() + RATE_LIMIT_MS;
    remember(RESUMES_AT, resumesAt);
  }
}

// Returns the whole games at the start of the text, and what follows them.
function splitGames(text: string): [string[], string] {
  const ends = [...text.matchAll(GAME_END)].map((match) => match.index + match[0].length);
  const games = ends.map((end, index) => text.slice(ends[index - 1], end));
  return [games, text.slice(ends.at(-1))];
}

// Only whole games come out, and all that arrived do so before a break is thrown.
async function* batchesOf(body: ReadableStream<BufferSource>): AsyncGenerator<string[]> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  const waiting: string[] = [];
  let [rest, sentAt] = ['', 0];
  try {
    for (;;) {
      const chunk = await reader.read().catch(() => undefined);
      const isLast = !chunk || chunk.done;
      const [games, after] = splitGames(rest + (chunk?.value ?? '\n'));
      rest = after;
      waiting.push(...games);
      const isDue = isLast || Date.now() - sentAt >= BATCH_MS;
      while (waiting.length >= (isDue ? 1 : BATCH_GAMES)) {
        yield waiting.splice(0, BATCH_GAMES);
        sentAt = Date.now();
      }
      if (!chunk || (isLast && rest.trim())) throw new Error('the download from lichess broke off');
      if (isLast) return;
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

// A refusal counts games and lines within its batch, which the player never sees.
function withBatch(sum: Outcome, batch: Outcome, games: string[]): Outcome {
  const named = batch.refusals.map((cause) =>
    cause.replace(/^game (\d+)(, line \d+)?/, (place, number: string) => {
      return tagOf(games[+number - 1] ?? '', 'Site') || place;
    }),
  );
  return {
    ...batch,
    added: sum.added + batch.added,
    duplicates: sum.duplicates + batch.duplicates,
    refused: sum.refused + batch.refused,
    refusals: [...sum.refusals, ...named].slice(0, MAX_REFUSALS),
  };
}

// A game that is still being played is left out, and the bookmark waits at it for a later fetch.
export async function fetchFromLichess(job: LichessFetch): Promise<Outcome> {
  const { key, signal, onProgress } = job;
  let sum: Outcome = NO_COUNTS;
  let ongoing: string | undefined;
  for await (const batch of batchesOf(await openExport(job))) {
    signal.throwIfAborted();
    const games = batch.filter((game) => !isOngoing(game));
    sum = withBatch(sum, await uploadGames(new Blob(games), { key, format: {} }), games);
    if (sum.failure) break;
    onProgress(sum);
    ongoing ??= batch.find(isOngoing);
    const since = startOf(ongoing ?? batch.at(-1) ?? '');
    if (since) remember(bookmarkName(job), { since, games: await gamesUntil(since, job) });
  }
  return sum;
}
