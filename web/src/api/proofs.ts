// The calls of the store of proofs and of the endgame tables: see docs/api.md.
import type { Value, Verdict } from './types';

// A claim of a proof. One proof may have several, which share its id.
export interface StoredProof {
  id: string;
  fen: string;
  verdict: Verdict;
  wins_in: number | null;
  nodes: number;
  at_least: boolean;
  needs_tables: boolean;
  owner: 'own' | 'visitors' | 'built-in';
  subproof: boolean;
}

export interface TablesState {
  men: number; // the most for which all tables are in use
  complete: boolean;
  may_build: boolean;
  building: { men: number; percent: number } | null;
  stopped: boolean; // this and the next are of the last build
  failure: string | null;
}

export interface ProofCalls {
  // What is proved of up to 1,000 positions of Losing Chess, without a search. Socket only.
  verdicts: [{ fens: string[] }, { values: Value[] }];
  // Up to 50, after the first `offset`. The built-in ones come last.
  proofs: [
    { offset?: number; order?: 'newest' | 'largest' },
    { proofs: StoredProof[]; total: number; may_change: boolean },
  ];
  // A piece of the file. `offset` is an earlier `next`.
  proof_file: [{ proof: string; offset?: number }, { base64: string; next: number | null }];
  // These two work only where `may_change`. The file must fit one message.
  proof_add: [{ base64: string }, { added: number }];
  proof_remove: [{ proof: string }, object];
  tables: [object, TablesState];
  // These two work only where `may_build`.
  build_tables: [{ men?: number }, TablesState];
  stop_tables: [object, TablesState];
}
