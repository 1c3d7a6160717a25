// Moves the files of proofs between the user and the store.
import { postPatiently } from '../api/connection';
import { MAX_PACKED_BYTES, binaryText, bytesOf, downloadFile } from '../studies/files';

export async function downloadProof(proof: string): Promise<void> {
  const pieces: Blob[] = [];
  let offset: number | null = 0;
  while (offset !== null) {
    const args: { proof: string; offset: number } = { proof, offset };
    const { base64, next } = await postPatiently('proof_file', args);
    pieces.push(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    offset = next;
  }
  downloadFile(new Blob(pieces, { type: 'application/octet-stream' }), `${proof}.proof`);
}

// Resolves to whether the proof was new.
export async function addProof(file: File): Promise<boolean> {
  if (file.size > MAX_PACKED_BYTES)
    throw new Error('it is too large for this page; add it with “tremolo proof add FILE”');
  const base64 = btoa(binaryText(await bytesOf(file)));
  return (await postPatiently('proof_add', { base64 })).added > 0;
}
