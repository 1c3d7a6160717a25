// The package's entry for Node.js.
import { Worker } from 'node:worker_threads';
import { connect } from './engine.js';
import { Ring } from './ring.js';
import type { Engine, EngineOptions } from './types.js';

export type { Engine, EngineOptions };

/** Starts the engine in a worker. */
export async function startEngine(options: EngineOptions = {}): Promise<Engine> {
  // A worker refuses some of its owner's flags, such as --input-type.
  const worker = new Worker(new URL('./node-worker.js', import.meta.url), { execArgv: [] });
  return connect(
    {
      post: (message) => worker.postMessage(message),
      listen(take) {
        worker.on('message', take);
        worker.on('error', (error) => take({ kind: 'failure', text: error.message }));
      },
      terminate: () => void worker.terminate(),
    },
    new Ring(),
    options,
  );
}
