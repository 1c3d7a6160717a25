// The server's endgame tables, and the button that builds them.
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { call, callPatiently, link } from '../api/connection';
import type { TablesState } from '../api/proofs';
import { useAttempt } from '../common/hooks';
import { Store, useStore } from '../common/storage';
import { Failure } from '../common/widgets';

const POLL_MS = 500;
const BUILT_MEN = 4;

const tables = new Store<(TablesState & { wasBuilding?: boolean }) | undefined>(undefined);

// Changes when the server has taken up more tables, so that positions are looked up again.
export const tablesInUse = new Store('');

let poll: number | undefined;

// A build is followed to its end, whatever page is open.
function take(state: TablesState): void {
  const wasBuilding = !!tables.value?.building || tables.value?.wasBuilding;
  tables.set({ ...state, wasBuilding });
  const inUse = state.men > 0 ? `${state.men} ${state.complete}` : '';
  if (inUse !== tablesInUse.value) tablesInUse.set(inUse);
  clearTimeout(poll);
  if (state.building) poll = window.setTimeout(refresh, POLL_MS);
}

function refresh(): void {
  callPatiently('tables', {}).then(take, () => undefined);
}

function stateText({ men, complete, building, stopped }: TablesState): string {
  if (complete && !building) return 'The endgame tables are built, and in use.';
  const inUse = men > 0 ? ` Those of up to ${men} men are in use.` : '';
  if (building)
    return `Building the tables of ${building.men} men. You may leave this page.${inUse}`;
  if (stopped) return `Stopped. The next build goes on from here.${inUse}`;
  if (men >= BUILT_MEN) return 'The tables in use lack the distances to win. A build adds them.';
  return `Endgame tables value every move with up to four men. Building them takes some minutes.${inUse}`;
}

// `areLacking` is whether they would value the position on the board.
export function TablesOffer({ areLacking }: { areLacking: boolean }): JSX.Element | null {
  const state = useStore(tables);
  const [refusal, attempt] = useAttempt();
  useEffect(refresh, [useStore(link).opened]);
  if (!state || (state.complete && !state.wasBuilding)) return null;
  const { may_build, complete, building, failure } = state;
  if (!may_build)
    return areLacking ? (
      <small>
        Endgame tables would value every move here, but this site’s host has not set them up.
      </small>
    ) : null;
  const press = (): Promise<void> => call(building ? 'stop_tables' : 'build_tables', {}).then(take);
  return (
    <div class="search stack">
      {(building ?? !complete) && (
        <button onClick={() => void attempt(press)}>
          {building ? 'Stop building' : 'Build the endgame tables'}
        </button>
      )}
      {building && <progress aria-label="Tables built" max={100} value={building.percent} />}
      <small role="status">{stateText(state)}</small>
      <Failure text={refusal || (failure ?? '')} />
    </div>
  );
}
