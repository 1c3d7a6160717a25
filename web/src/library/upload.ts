// Sends PGN to the library a piece at a time, so that a file is never in memory whole.
import { Refusal, TOO_MANY_REQUESTS, pause, postPatiently } from '../api/connection';
import type { ImportFormat, ImportReport } from '../api/library';
import { messageOf } from '../common/wording';

const PIECE_BYTES = 2 ** 19;
const RATE_PAUSE_MS = 500;

export type Counts = Pick<ImportReport, 'added' | 'duplicates' | 'refused' | 'refusals'>;
export const NO_COUNTS: Counts = { added: 0, duplicates: 0, refused: 0, refusals: [] };

export interface Outcome extends Counts {
  failure?: string | null;
  isUnsure?: boolean; // more may have been stored since the last report that came
}

interface Upload {
  key: string;
  format: ImportFormat;
  signal?: AbortSignal;
  onReport?: (report: ImportReport) => void;
}

async function sendPiece(id: string, body: ArrayBuffer, upload: Upload): Promise<ImportReport> {
  const headers = { authorization: `Bearer ${encodeURIComponent(upload.key)}` };
  const request = { method: 'POST', headers, body, signal: upload.signal };
  const response = await fetch(`/api/import_add/${id}`, request).catch(() => {
    throw new Refusal('the connection to the server was lost');
  });
  if (response.status === TOO_MANY_REQUESTS)
    return pause(RATE_PAUSE_MS).then(() => sendPiece(id, body, upload));
  // A proxy's refusal is not JSON.
  const answer = (await response.json().catch(() => ({}))) as ImportReport & { error?: string };
  if (answer.done !== undefined) return answer;
  throw new Refusal(answer.error ?? `the server answered with the status ${response.status}`);
}

// Once the import has begun, a failure is part of the outcome, which also says what was kept.
export async function uploadGames(text: Blob, upload: Upload): Promise<Outcome> {
  const { key, format, onReport } = upload;
  const begun = await postPatiently('import_begin', format, key);
  let last = NO_COUNTS;
  try {
    for (let offset = 0; offset < text.size; offset += PIECE_BYTES) {
      const piece = await text.slice(offset, offset + PIECE_BYTES).arrayBuffer();
      const report = await sendPiece(begun.import, piece, upload);
      if (report.done) return report;
      last = report;
      onReport?.(report);
    }
    return await postPatiently('import_end', begun, key);
  } catch (error) {
    const failure = messageOf(error);
    return postPatiently('import_cancel', begun, key).then(
      (report) => ({ ...report, failure }),
      () => ({ ...last, failure, isUnsure: true }),
    );
  }
}
