// What the engine's worker and its owner say to each other.

// The first message to the worker.
export interface Start {
  args: string[];
  // Where commands arrive. Without it each later message holds their bytes, and null ends them.
  ring?: SharedArrayBuffer;
  files?: Record<string, Uint8Array>;
  wasmUrl?: string;
}

export type Report =
  | { kind: 'started' }
  | { kind: 'line' | 'warning' | 'failure'; text: string }
  | { kind: 'exit'; status: number };
