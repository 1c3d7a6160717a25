// The library: the games that match a filter, what can be done with them, and how to add more.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, postPatiently } from '../api/connection';
import type { LibraryCalls, LibraryGame, LibrarySummary } from '../api/library';
import { useSession } from '../api/session';
import { useAttempt, useTitle } from '../common/hooks';
import type { Attempt } from '../common/hooks';
import { useStore } from '../common/storage';
import { Failure, announce } from '../common/widgets';
import { counted } from '../common/wording';
import { download } from '../studies/files';
import { useSelection } from './filter';
import type { GameQuery, Selection } from './filter';
import { FilterForm } from './filter-form';
import { GameTable } from './game-table';
import { ImportPanel } from './import-panel';
import { forgetBookmarks } from './lichess';
import { noteChange, revision, useLive, useScrollReturn } from './live';
import { CursorPager, GamesTabs, isConfirmed, useExploring } from './widgets';

const megabytes = (bytes: number): string => `${+(bytes / 2 ** 20).toFixed(1)} MB`;

function Quota({ summary }: { summary: LibrarySummary }): JSX.Element {
  const { own, games, bytes, quota } = summary;
  return (
    <div class="quota">
      {quota && <meter aria-label="Quota" value={bytes} max={quota} high={0.9 * quota} />}
      <small>
        {counted(own, 'game')} of yours: {megabytes(bytes)}
        {quota && ` of your ${megabytes(quota)}`}. Only your key sees them.
        {games > own && ` The host’s library adds ${(games - own).toLocaleString()}.`}
      </small>
    </div>
  );
}

function EmptyLibrary(): JSX.Element {
  return (
    <section class="card stack">
      <h1>Your library is empty</h1>
      <p>
        Give your name on lichess to fetch your Antichess games, or choose PGN files of any variant
        that Tremolo plays. The games that you <a href="/">play here</a> join them by themselves.
      </p>
      <p>
        You can then search them, explore their openings on the board, see what costs you most
        points, and drill your mistakes.
      </p>
    </section>
  );
}

// Resolves to the text as a Blob, which the browser may keep on disk.
async function exportGames(
  query: GameQuery,
  key: string,
  onProgress: (games: number) => void,
): Promise<Blob> {
  const pages: Blob[] = [];
  let [games, from]: [number, string | undefined] = [0, undefined];
  do {
    const args: GameQuery & { from?: string } = { ...query, from };
    const page = await postPatiently('library_export', args, key);
    pages.push(new Blob([page.pgn]));
    onProgress((games += page.games));
    from = page.next ?? undefined;
  } while (from);
  return new Blob(pages);
}

async function remove(
  what: string,
  which: { games: number[] } | { matching: GameQuery },
): Promise<void> {
  if (!(await isConfirmed(`Remove ${what} from your library? This cannot be undone.`))) return;
  const { removed } = await call('library_remove', which);
  forgetBookmarks();
  noteChange();
  announce(`${counted(removed, 'game')} removed`);
}

interface ActionsProps {
  query: GameQuery;
  summary: LibrarySummary;
  attempt: Attempt;
}

function Actions({ query, summary, attempt }: ActionsProps): JSX.Element {
  const { key } = useSession();
  const [exported, setExported] = useState<number>();
  const [commonest] = Object.entries(summary.variants).sort((a, b) => b[1] - a[1]);
  const save = async (): Promise<void> => {
    setExported(0);
    const text = await exportGames(query, key, setExported).finally(() => setExported(undefined));
    download(text, query.player ?? 'games');
  };
  const own = counted(summary.own, 'game');
  return (
    <div class="actions">
      <a class="button" {...useExploring({ ...query, variant: commonest?.[0] })}>
        Explore
      </a>
      <button disabled={exported !== undefined} onClick={() => attempt(save)}>
        {exported === undefined
          ? 'Export PGN'
          : `Exporting… ${Math.floor((100 * exported) / summary.games)}%`}
      </button>
      {summary.own > 0 && (
        <button onClick={() => attempt(() => remove(own, { matching: query }))}>Remove…</button>
      )}
    </div>
  );
}

type Listing = LibraryCalls['library_games'][1] & { summary: LibrarySummary; query: GameQuery };

function Matches(props: Selection & { namesVariants: boolean }): JSX.Element {
  const { query, trail, namesVariants } = props;
  const from = trail.at(-1);
  const [failure, attempt] = useAttempt();
  const ask = async (): Promise<Listing> => {
    const [page, summary] = await Promise.all([
      call('library_games', { ...query, from }),
      call('library_summary', query),
    ]);
    return { ...page, summary, query };
  };
  const { value, error, isStale } = useLive(ask, [query, from], useStore(revision));
  const removeOne = ({ id, white, black }: LibraryGame): void =>
    void attempt(() => remove(`${white} – ${black}`, { games: [id] }));
  return (
    <section class="card stack" aria-busy={isStale} onClick={useScrollReturn(!!value)}>
      <div class="heading">
        <h1>{value ? counted(value.total, 'game') : 'Library'}</h1>
        {!!value?.total && <Actions {...value} attempt={attempt} />}
      </div>
      <Failure text={failure || error} />
      {value?.total === 0 && <p class="quiet">No game matches this filter.</p>}
      {value && <GameTable {...value} namesVariants={namesVariants} onRemove={removeOne} />}
      <CursorPager {...props} next={isStale ? undefined : value?.next} />
    </section>
  );
}

export function LibraryPage(): JSX.Element {
  useTitle('Library');
  const selection = useSelection('library');
  const { value: whole } = useLive(() => call('library_summary', {}), [], useStore(revision));
  const isEmpty = whole?.games === 0;
  return (
    <div class={`library ${isEmpty ? 'empty' : ''}`}>
      <GamesTabs path="library" filter={selection.filter} />
      <aside class="stack">
        <ImportPanel isNeeded={isEmpty}>{whole && <Quota summary={whole} />}</ImportPanel>
        {!isEmpty && <FilterForm {...selection} />}
      </aside>
      {isEmpty ? (
        <EmptyLibrary />
      ) : (
        <Matches {...selection} namesVariants={Object.keys(whole?.variants ?? {}).length > 1} />
      )}
    </div>
  );
}
