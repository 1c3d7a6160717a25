// Reads a file of text that the user has chosen, and hands the user one.
import { MAX_MESSAGE_BYTES, post } from '../api/connection';
import type { ImportFormat } from '../api/library';
import { messageOf } from '../common/wording';

export const ENCODINGS: [string, string][] = [
  ['utf-8', 'UTF-8'],
  ['windows-1252', 'Western (Latin-1)'],
  ['windows-1250', 'Central European'],
  ['windows-1251', 'Cyrillic'],
  ['utf-16le', 'UTF-16'],
];

// How each kind of compressed file begins. pzstd puts a frame of its own first.
const SIGNATURES: [compression: ImportFormat['compression'], start: string][] = [
  ['zstd', '\x28\xb5\x2f\xfd'],
  ['zstd', '\x50\x2a\x4d\x18'],
  ['gzip', '\x1f\x8b'],
  ['bzip2', 'BZh'],
  ['xz', '\xfd7zXZ'],
];

// In base 64, three bytes take four.
export const MAX_PACKED_BYTES = 0.74 * MAX_MESSAGE_BYTES;

export class EncodingError extends Error {}

export const binaryText = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

export const bytesOf = async (blob: Blob): Promise<Uint8Array> =>
  new Uint8Array(await blob.arrayBuffer());

export async function compressionOf(file: Blob): Promise<ImportFormat['compression']> {
  const head = binaryText(await bytesOf(file.slice(0, 8)));
  if (head.startsWith('PK\x03\x04')) throw new Error('it is a zip archive; unpack it first');
  return SIGNATURES.find(([, start]) => head.startsWith(start))?.[0];
}

async function unpacked(file: File): Promise<Uint8Array> {
  const compression = await compressionOf(file);
  if (file.size > (compression ? MAX_PACKED_BYTES : MAX_MESSAGE_BYTES))
    throw new Error(`${compression ? 'unpacked, ' : ''}it is larger than the limit of 1 MB`);
  const bytes = await bytesOf(file);
  if (!compression) return bytes;
  const { base64 } = await post('unpack', { compression, base64: btoa(binaryText(bytes)) });
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

export async function readFile(file: File, encoding: string): Promise<string> {
  const bytes = await unpacked(file).catch((error) => {
    throw new Error(`${file.name}: ${messageOf(error)}`);
  });
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const [sound = ''] = new TextDecoder(encoding).decode(bytes).split('\ufffd', 1);
    const place = `${file.name}, line ${sound.split('\n').length}`;
    throw new EncodingError(
      `${place}: this is not ${encoding.toUpperCase()} text. Choose the file's encoding.`,
    );
  }
}

export function downloadFile(file: Blob, name: string): void {
  const address = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href: address, download: name }).click();
  URL.revokeObjectURL(address);
}

export function download(pgn: string | Blob, name: string): void {
  downloadFile(new Blob([pgn], { type: 'application/x-chess-pgn' }), `${name}.pgn`);
}
