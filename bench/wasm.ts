// The engine in WebAssembly: its speed in Chromium against the native one, and a match under Node.js.
// Usage: node wasm.js [PEER_COMMAND OPENINGS [GAMES]]
import { launchBrowser } from '#support/browser.js';
import { serveFolder } from '#support/static-site.js';
import { TREMOLO, run, sum } from './measure.js';
import { NATIVE, NODES, SEARCHES, searchSeconds, speedText } from './ports.js';

const PACKAGE = 'build/wasm/package';
const ROUNDS = 9;

const browser = await launchBrowser();
const session = await browser.newBrowserCDPSession();

async function pageSeconds(): Promise<number> {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return sum(processInfo.filter(({ type }) => type === 'renderer').map(({ cpuTime }) => cpuTime));
}

// Gives a function that times a search.
async function openPage(isIsolated: boolean): Promise<(go: string) => Promise<number>> {
  const site = await serveFolder(PACKAGE, isIsolated);
  const page = await browser.newPage();
  await page.goto(`${site.url}/example.html`);
  await page.getByText('Ready.').waitFor();
  console.log(`The example downloads ${site.sentBytes} bytes with gzip`);
  const engine = await page.evaluateHandle(
    "import('./browser.js').then(({ startEngine }) => startEngine({ args: ['--seed=1'] }))",
  );
  return async (go) => {
    const before = await pageSeconds();
    await engine.evaluate(
      (it, commands) => (it as { ask(...texts: string[]): unknown }).ask(commands, 'bestmove'),
      `ucinewgame\n${go} ${NODES}`,
    );
    return (await pageSeconds()) - before;
  };
}

// The first search also pays for the browser's compiling, and is given apart.
for (const isIsolated of [true, false]) {
  const secondsOf = await openPage(isIsolated);
  for (const { variant, go } of SEARCHES) {
    const ratios: number[] = [];
    const avx2Ratios: number[] = [];
    const first = await secondsOf(go);
    for (let round = 0; round < ROUNDS; round++) {
      const native = searchSeconds(NATIVE, go);
      const seconds = await secondsOf(go);
      ratios.push(native / seconds);
      avx2Ratios.push(searchSeconds(['env', 'TREMOLO_SIMD=avx2', ...NATIVE], go) / seconds);
    }
    console.log(`${variant}, ${isIsolated ? 'with' : 'without'} isolation:`);
    console.log(`  ${speedText(ratios)}\n  ${speedText(avx2Ratios, 'AVX2')}`);
    console.log(`  ${speedText([searchSeconds(NATIVE, go) / first])} in the first search`);
  }
}
await browser.close();

const [peer, openings, games = '200'] = process.argv.slice(2);
if (peer) {
  const engines = [`--engine=node ${PACKAGE}/cli.js`, `--engine=${peer}`];
  const alone = [
    '--option1=TablesPath=none',
    '--option1=StorePath=none',
    '--threads=1',
    '--hash=16',
  ];
  const rules = [`--openings=${openings}`, `--games=${games}`, '--adjudicate', '--concurrency=2'];
  // An engine in WebAssembly may take many seconds to start.
  const times = ['--movetime=100', '--grace=2000', '--timeout=60000'];
  console.log(run(TREMOLO, ['match', ...engines, ...alone, ...rules, ...times]).output);
}
