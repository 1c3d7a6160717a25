// The npm package in Chromium, on pages with and without cross-origin isolation.
import assert from 'node:assert/strict';
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { launchBrowser, visitor } from '../support/browser.js';
import { serveFolder } from '../support/static-site.js';
import { answer, output } from '../support/tremolo.js';
import { PACKAGE } from './installed.js';

const browser = await launchBrowser();
after(() => browser.close());

async function openExample(t, isIsolated, prepare) {
  const site = await serveFolder(PACKAGE, isIsolated);
  const player = await visitor(t, browser, site);
  await prepare?.(player.page);
  await player.page.goto('/example.html');
  return { ...player, site, sees: (text) => player.sees(text, 'body') };
}

for (const isIsolated of [true, false]) {
  const where = `${isIsolated ? 'with' : 'without'} isolation`;

  test(`${where} the example analyses until it is stopped, after a small download`, async (t) => {
    const { page, site, press, sees } = await openExample(t, isIsolated);
    await sees('Ready.');
    assert.equal(await page.evaluate(() => crossOriginIsolated), isIsolated);
    assert.ok(site.sentBytes < 3_000_000, `${site.sentBytes} bytes`);
    for (const variant of ['losing', 'tremendous', 'italian', 'scottish']) {
      await page.getByLabel('Variant').selectOption(variant);
      await press('Analyse');
      await sees(/^depth \d+/);
      await sees('Thinking');
      await press('Stop');
      await sees(/Best move: [a-p]\d/);
    }
    await page.getByLabel('Moves').fill('e2e5');
    await press('Analyse');
    await sees(/error: position: .*e2e5/);
    await sees('No move.');
  });

  test(`${where} bench counts the nodes that tremolo does`, async (t) => {
    const { page } = await openExample(t, isIsolated);
    const said = await page.evaluate(async () => {
      const { startEngine } = await import('./browser.js');
      const lines = [];
      const onLine = (line) => lines.push(line);
      await (
        await startEngine({ args: ['bench', '--json'], onLine })
      ).ended;
      return lines.join();
    });
    assert.equal(JSON.parse(said).nodes, answer('bench').nodes);
  });
}

test('it reads the files that the page gives it, and names what it cannot have', async (t) => {
  output(['tables', 'build', '--men=2', `--dir=${PACKAGE}/tables`]);
  copyFileSync('assets/losing.nnue', join(PACKAGE, 'network'));
  const paths = ['network', ...readdirSync(`${PACKAGE}/tables`).map((name) => `tables/${name}`)];
  const { page } = await openExample(t, false);
  const said = await page.evaluate(async (paths) => {
    const { startEngine } = await import('./browser.js');
    const files = { rubbish: new Uint8Array(99) };
    for (const path of paths) files[path] = new Uint8Array(await (await fetch(path)).arrayBuffer());
    const engine = await startEngine({ files });
    engine.send(`debug ${'x'.repeat(300_000)}`);
    for (const path of ['nowhere', 'rubbish', 'tables', '/network']) {
      engine.send(`setoption name EvalFile value ${path}`);
    }
    engine.send('setoption name TablesPath value tables\nsetoption name Hash value 2047');
    return engine.ask('position fen 8/8/8/3k4/8/8/8/R7 w - - 0 1\ngo nodes 1', 'bestmove');
  }, paths);
  [
    /error: EvalFile: nowhere: No such file/,
    /error: EvalFile: rubbish: this is no network/,
    /error: EvalFile: tables: Is a directory/,
    /using the network from EvalFile/,
    /error: cannot allocate 2047 MB of hash; using 16 MB/,
    /score mate \d/,
  ].forEach((expected, i) => assert.match(said[i], expected));
});

test('a browser without JSPI needs isolation, and says how to get it', async (t) => {
  const dropJspi = (page) => page.addInitScript(() => delete WebAssembly.Suspending);
  await (await openExample(t, false, dropJspi)).sees('Cross-Origin-Embedder-Policy: require-corp');
  await (await openExample(t, true, dropJspi)).sees('Ready.');
});

test('a file of the package that does not load is named', async (t) => {
  for (const [name, reply] of [
    ['tremolo-engine.wasm', { status: 404 }],
    ['tremolo-engine.wasm', { body: 'damaged' }],
    ['browser-worker.js', { status: 404 }],
  ]) {
    const lose = (page) => page.context().route(`**/${name}`, (it) => it.fulfill(reply));
    await (await openExample(t, false, lose)).sees(`${name} did not load`);
  }
});
