export function serveFolder(
  folder: string,
  isIsolated: boolean,
): Promise<{ url: string; sentBytes: number }>;
