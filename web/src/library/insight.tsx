// Insight: a player's score, and the openings and mistakes that cost most.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Insight } from '../api/insight';
import { useLoaded, useTitle } from '../common/hooks';
import { queryValue } from '../common/router';
import { useStore } from '../common/storage';
import { Choice, Failure } from '../common/widgets';
import { hasPlayer, useSelection } from './filter';
import type { Selection } from './filter';
import { FilterForm } from './filter-form';
import { revision, useLive } from './live';
import { Mistakes } from './mistakes';
import { CostlyOpenings, ScoreLine } from './openings';
import { Reviewing, useReviewQueue } from './reviewing';
import { GamesTabs } from './widgets';

const LISTS = ['', 'thrown', 'mistakes'];

interface FindingsProps extends Selection {
  list: string;
  setList: (list: string) => void;
}

function Findings(props: FindingsProps & { insight: Insight }): JSX.Element {
  const { insight, list, setList, setTrail } = props;
  const options: [string, string][] = [
    ['', 'Costly openings'],
    ['thrown', `Thrown wins${insight.thrown_wins > 0 ? ` (${insight.thrown_wins})` : ''}`],
    ['mistakes', 'Other mistakes'],
  ];
  const choose = (chosen: string): void => {
    setList(chosen);
    setTrail([]);
  };
  return (
    <section class="card stack">
      <Choice legend="Show" options={options} value={list} onChange={choose} />
      {list ? (
        <Mistakes {...props} key={list} areThrown={list === 'thrown'} />
      ) : (
        <CostlyOpenings {...props} openings={insight.openings} />
      )}
    </section>
  );
}

function PlayerInsight(props: FindingsProps): JSX.Element {
  const { query } = props;
  const queue = useReviewQueue();
  const version = `${useStore(revision)} ${queue.queued}`;
  const { value, error, isStale } = useLive(
    async () => ({ insight: await call('insight', query), query }),
    [query],
    version,
  );
  const insight = value?.insight.games ? value.insight : undefined;
  return (
    <div class="stack" aria-busy={isStale}>
      <section class="card stack">
        <h1 class="wraps">{query.player ? <bdi>{query.player}</bdi> : 'Your games here'}</h1>
        <Failure text={error} />
        {value && !insight && <p class="quiet">No game matches this filter.</p>}
        {value && insight && (
          <>
            <div class="scores">
              {(['white', 'black'] as const)
                .filter((color) => insight[color].games > 0)
                .map((color) => (
                  <ScoreLine key={color} score={insight[color]} color={color} />
                ))}
            </div>
            <Reviewing {...queue} {...value} />
          </>
        )}
      </section>
      {insight && <Findings {...props} insight={insight} />}
    </div>
  );
}

function NoPlayer({ isEmpty }: { isEmpty: boolean }): JSX.Element {
  return (
    <section class="card stack">
      <h1>Insight</h1>
      <p>See which openings cost a player most points, and which proved wins were thrown away.</p>
      {isEmpty ? (
        <p>
          First <a href="/games/library">add games to your library</a>, from lichess or a file.
        </p>
      ) : (
        <p>Choose a player.</p>
      )}
    </section>
  );
}

export function InsightPage(): JSX.Element {
  useTitle('Insight');
  const [list, setList] = useState(() => LISTS.find((name) => name === queryValue('show')) ?? '');
  const selection = useSelection('insight', { show: list });
  const { filter, query, setFilter } = selection;
  const { value: known } = useLoaded(() => call('library_players', {}));
  // Most libraries are one player's, so the page opens at the commonest.
  useEffect(() => {
    const player = known?.players[0]?.name;
    if (player && !hasPlayer(filter)) setFilter({ ...filter, player });
  }, [known]);
  return (
    <div class="library">
      <GamesTabs path="insight" filter={filter} />
      <aside class="stack">
        <FilterForm {...selection} />
      </aside>
      {query.player || query.mine ? (
        <PlayerInsight {...selection} list={list} setList={setList} />
      ) : (
        known && !hasPlayer(filter) && <NoPlayer isEmpty={known.players.length === 0} />
      )}
    </div>
  );
}
