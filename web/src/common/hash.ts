// FNV-1a of 64 bits, as at most 13 letters and digits. Progress and boards are filed under these,
// so the function must never change. Pages served over plain HTTP have no crypto.subtle.
export function hashOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let index = 0; index < text.length; index++)
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(index))) * 0x100000001b3n);
  return hash.toString(36);
}
