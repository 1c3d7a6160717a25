// The package's entry for browsers.
import { connect } from './engine.js';
import type { Report } from './messages.js';
import { Ring } from './ring.js';
import type { Engine, EngineOptions } from './types.js';

export type { Engine, EngineOptions };

// A worker that is busy gets no messages. So a search can hear "stop" only if it shares memory with
// the page, or if it can be suspended.
const CANNOT_BE_STOPPED =
  'Tremolo cannot run: this browser cannot suspend WebAssembly (JSPI), so the page must be ' +
  'cross-origin isolated. Serve it over HTTPS or from localhost, with the headers ' +
  '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".';

/** Starts the engine in a worker. */
export async function startEngine(options: EngineOptions = {}): Promise<Engine> {
  if (!globalThis.crossOriginIsolated && !('Suspending' in WebAssembly)) {
    throw new Error(CANNOT_BE_STOPPED);
  }
  // Bundlers find the worker by this form of the call.
  const worker = new Worker(new URL('./browser-worker.js', import.meta.url), { type: 'module' });
  return connect(
    {
      post: (message) => worker.postMessage(message),
      listen(take) {
        worker.onmessage = ({ data }: MessageEvent<Report>) => take(data);
        worker.onerror = ({ message }) =>
          take({ kind: 'failure', text: message || 'its script browser-worker.js did not load' });
      },
      terminate: () => worker.terminate(),
    },
    globalThis.crossOriginIsolated ? new Ring() : undefined,
    { ...options, wasmUrl: options.wasmUrl && new URL(options.wasmUrl, location.href).href },
  );
}
