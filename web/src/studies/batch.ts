// How many trees go to the server in one call.
import { MAX_CHAPTERS_AT_ONCE } from '../api/studies';
import type { BareTree } from '../api/studies';

const BATCH_MOVES = 3000;
const BATCH_LENGTH = 200_000; // of its JSON

// Says of one tree after another whether a batch has room for it. The first always fits.
export function batchLimit(): (tree: BareTree | null) => boolean {
  let [count, moves, length] = [0, 0, 0];
  return (tree) => {
    moves += tree?.nodes.length ?? 0;
    length += JSON.stringify(tree).length;
    const hasRoom = count < MAX_CHAPTERS_AT_ONCE && moves <= BATCH_MOVES && length <= BATCH_LENGTH;
    return count++ === 0 || hasRoom;
  };
}
