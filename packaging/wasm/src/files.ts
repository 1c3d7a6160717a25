// The files that the engine may read.

export interface FileStatus {
  isFolder: boolean;
  isOrdinary: boolean;
  size: number;
  serial: number;
  changed: number;
}

// A failure throws an error with a `code` as in Node.js, such as "ENOENT".
export interface Files {
  dataFolder: string;
  status(path: string): FileStatus;
  // Gives the count of the bytes that were there.
  read(path: string, offset: number, into: Uint8Array): number;
  list(path: string): string[];
}

const partsOf = (path: string): string[] =>
  path.split('/').filter((part) => part !== '' && part !== '.');

function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

// A folder is there if a file is in it.
export function filesInMemory(contents: Record<string, Uint8Array>): Files {
  const keyOf = (path: string): string => partsOf(path).join('/');
  const files = new Map(Object.entries(contents).map(([path, bytes]) => [keyOf(path), bytes]));
  const folders = new Map<string, Set<string>>();
  for (const parts of [...files.keys()].map(partsOf)) {
    parts.forEach((name, depth) => {
      const folder = parts.slice(0, depth).join('/');
      folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(name));
    });
  }
  return {
    dataFolder: '/',
    status(path) {
      const file = files.get(keyOf(path));
      if (!file && !folders.has(keyOf(path))) fail('ENOENT');
      return {
        isFolder: !file,
        isOrdinary: !!file,
        size: file?.length ?? 0,
        serial: 0,
        changed: 0,
      };
    },
    read(path, offset, into) {
      const bytes = (files.get(keyOf(path)) ?? fail('EISDIR')).subarray(
        offset,
        offset + into.length,
      );
      into.set(bytes);
      return bytes.length;
    },
    list: (path) => [
      ...(folders.get(keyOf(path)) ?? fail(files.has(keyOf(path)) ? 'ENOTDIR' : 'ENOENT')),
    ],
  };
}
