// The calls of the store of proofs: see docs/api.md.
import type { Value } from './types';

export interface ProofCalls {
  // What is proved of up to 1,000 positions of Losing Chess, without a search. Socket only.
  verdicts: [{ fens: string[] }, { values: Value[] }];
}
