// Serves a folder as a plain static host would, for the engine's npm package.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

// `sentBytes` counts the bodies, which are compressed with gzip.
export async function serveFolder(folder, isIsolated) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, site.url);
    const bytes = await readFile(join(folder, pathname)).catch(() => undefined);
    const body = gzipSync(bytes ?? '');
    site.sentBytes += body.length;
    response.writeHead(bytes ? 200 : 404, {
      'Content-Type': TYPES[extname(pathname)] ?? 'application/octet-stream',
      'Content-Encoding': 'gzip',
      ...(isIsolated && ISOLATION),
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const site = { url: `http://127.0.0.1:${server.address().port}`, sentBytes: 0 };
  return site;
}
