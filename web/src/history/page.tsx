// A player's games on this site, name and private key, and the way to the library and insight.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call, identify, post } from '../api/connection';
import { setProfile, useSession } from '../api/session';
import type { OwnGame } from '../api/types';
import { GameRow, GameState } from '../common/game-list';
import { useAnswer, useAttempt, useTitle } from '../common/hooks';
import { pressesHaveStopped } from '../common/second-press';
import { useStore } from '../common/storage';
import { CopyField, Failure, announce } from '../common/widgets';
import { ownGames, refreshOwnGames } from '../game/own-games';
import { InsightPage } from '../library/insight';
import { LibraryPage } from '../library/page';
import { GamesTabs } from '../library/widgets';

function GamesPage({
  games,
  more,
  offset,
}: {
  games: OwnGame[];
  more: boolean;
  offset: number;
}): JSX.Element {
  const [showsMore, setShowsMore] = useState(false);
  return (
    <>
      <ul class="game-list">
        {games.map((game) => (
          <GameRow key={game.id} game={game}>
            <GameState game={game} />
            <a href={`/game/${game.id}.pgn`} download>
              PGN
            </a>
          </GameRow>
        ))}
      </ul>
      {more && !showsMore && <button onClick={() => setShowsMore(true)}>Older games</button>}
      {showsMore && <OlderGames offset={offset + games.length} />}
    </>
  );
}

function OlderGames({ offset }: { offset: number }): JSX.Element {
  const { value, error } = useAnswer(() => call('games', { offset }), []);
  return value ? <GamesPage {...value} offset={offset} /> : <Failure text={error} />;
}

function OwnGames(): JSX.Element | null {
  const list = useStore(ownGames);
  // No event says that an unplayed game has been deleted.
  useEffect(refreshOwnGames, []);
  if (!list) return null;
  if (list.games.length > 0) return <GamesPage {...list} offset={0} />;
  return (
    <p class="quiet">
      None yet. <a href="/">Start one</a>, or bring your games from elsewhere into{' '}
      <a href="/games/library">your library</a>.
    </p>
  );
}

interface FieldFormProps {
  label: string;
  action: string;
  initial?: string;
  isCode?: boolean; // which a phone's keyboard must not correct
  onSubmit: (text: string) => Promise<void>;
}

function FieldForm({ label, action, initial = '', isCode, onSubmit }: FieldFormProps): JSX.Element {
  const [text, setText] = useState(initial);
  const [failure, attempt] = useAttempt();
  const submit = (event: Event): void => {
    event.preventDefault();
    void attempt(() => onSubmit(text.trim()));
  };
  return (
    <form onSubmit={submit}>
      <div class="row">
        <label class="grow">
          {label}
          <input
            value={text}
            autocomplete="off"
            {...(isCode && { autocapitalize: 'off', autocorrect: 'off', spellcheck: false })}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <button disabled={text.trim() === initial}>{action}</button>
      </div>
      <Failure text={failure} />
    </form>
  );
}

const hasWork = async (key: string): Promise<boolean> =>
  (await post('games', { offset: 0 }, key)).games.length > 0 ||
  (await post('library_summary', {}, key)).own > 0 ||
  (await post('studies', {}, key)).studies.length > 0 ||
  (await post('boards', { offset: 0 }, key)).boards.length > 0 ||
  (await post('progress', {}, key).then(({ puzzles, drills }) => puzzles.length + drills.length)) >
    0;

// A key is small letters and digits. A phone's keyboard adds capitals, spaces and full stops, and
// some type wide letters.
function typedKey(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

async function adopt(other: string, own: string): Promise<void> {
  if (!other) throw new Error('A key has letters and digits.');
  const doubts = [
    !(await hasWork(other)) && 'Nothing is kept under that key here, so it may be mistyped.',
    other !== own &&
      (await hasWork(own)) &&
      'This device will forget its own key, and with it its games, studies and progress.',
  ].filter(Boolean);
  if (doubts.length > 0) {
    await pressesHaveStopped();
    if (!confirm(`${doubts.join(' ')} Go on?`)) return;
  }
  await identify(other);
}

function SiteGames(): JSX.Element {
  useTitle('Your games');
  const { key, profile } = useSession();
  const rename = async (name: string): Promise<void> => {
    setProfile(await call('set_name', { name }));
    announce('Name saved');
  };
  return (
    <div class="columns site-games">
      <GamesTabs path="" />
      <section class="card">
        <h1>Your games</h1>
        <OwnGames />
      </section>
      <section class="card stack">
        <h2>You</h2>
        <FieldForm
          label="Name in new games"
          action="Save"
          initial={profile.name}
          onSubmit={rename}
        />
        <p class="quiet">
          There are no accounts. A private key holds your seats, library, studies and drills: enter
          it on another device to go on there, and show it to nobody.
        </p>
        <details>
          <summary>Show my key</summary>
          <CopyField label="Private key" text={key} />
        </details>
        <FieldForm
          label="A key from another device"
          action="Use it"
          isCode
          onSubmit={(other) => adopt(typedKey(other), key)}
        />
      </section>
    </div>
  );
}

export function HistoryPage({ rest }: { rest: string }): JSX.Element {
  if (rest === 'library') return <LibraryPage />;
  return rest === 'insight' ? <InsightPage /> : <SiteGames />;
}
