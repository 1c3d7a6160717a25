// The imports of this tab. They run one after another, and go on while other pages are shown.
import type { ImportFormat } from '../api/library';
import { Store } from '../common/storage';
import { messageOf } from '../common/wording';
import { compressionOf } from '../studies/files';
import { fetchFromLichess } from './lichess';
import { noteChange } from './live';
import { NO_COUNTS, uploadGames } from './upload';
import type { Outcome } from './upload';

const REFRESH_MS = 4000;

export type ImportSource = { text: Blob; format: ImportFormat } | { lichess: string };

export interface ImportState extends Outcome {
  stage: 'waiting' | 'running' | 'ended' | 'stopped';
  games?: number; // of a file, that the server has read
  share?: number; // of the file that is sent
  resumesAt?: number; // while lichess wants a pause
}

export const imports = new Store<Import[]>([]);

let queue = Promise.resolve();
let count = 0;

export class Import extends Store<ImportState> {
  readonly id = count++;
  private readonly stopper = new AbortController();

  constructor(
    readonly name: string,
    readonly source: ImportSource,
    readonly key: string,
  ) {
    super({ ...NO_COUNTS, stage: 'waiting' });
  }

  get isOver(): boolean {
    return this.value.stage === 'ended' || this.value.stage === 'stopped';
  }

  stop(): void {
    this.stopper.abort();
    if (this.value.stage === 'waiting') this.set({ ...this.value, stage: 'stopped' });
  }

  dismiss(): void {
    imports.set(imports.value.filter((other) => other !== this));
  }

  async run(): Promise<void> {
    if (this.isOver) return;
    this.set({ ...this.value, stage: 'running' });
    const warn = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', warn);
    const timer = setInterval(noteChange, REFRESH_MS);
    const outcome = await this.send().catch((error): Outcome => {
      return { ...this.value, failure: messageOf(error) };
    });
    clearInterval(timer);
    removeEventListener('beforeunload', warn);
    const isStopped = this.stopper.signal.aborted && outcome.failure;
    this.set({ ...outcome, stage: isStopped ? 'stopped' : 'ended' });
    noteChange();
  }

  private async send(): Promise<Outcome> {
    const { source, key } = this;
    const { signal } = this.stopper;
    const show = (soFar: Omit<ImportState, 'stage'>): void =>
      this.set({ ...soFar, stage: 'running' });
    if ('lichess' in source)
      return fetchFromLichess({ name: source.lichess, key, signal, onProgress: show });
    const { text, format } = source;
    return uploadGames(text, {
      ...{ key, signal },
      format: { ...format, compression: await compressionOf(text) },
      onReport: (report) => show({ ...report, share: report.bytes / text.size }),
    });
  }
}

export function startImport(name: string, source: ImportSource, key: string): void {
  const job = new Import(name, source, key);
  imports.set([...imports.value, job]);
  queue = queue.then(() => job.run());
}
