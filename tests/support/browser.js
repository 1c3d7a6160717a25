// Drives the site in Chromium, as a player would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export const PHONE = {
  viewport: { width: 390, height: 720 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};

// The headless shell has no browser windows to build, and so takes about half the time.
export function launchBrowser() {
  const find = ['-c', 'command -v "${CHROMIUM:-chromium-headless-shell}" || command -v chromium'];
  return chromium.launch({ executablePath: execFileSync('sh', find, { encoding: 'utf8' }).trim() });
}

// A person with a browser of their own. Script errors and requests to other hosts fail the test.
export async function visitor(test, browser, server, options = {}) {
  const context = await browser.newContext({
    baseURL: server.url,
    reducedMotion: 'reduce',
    ...options,
  });
  const page = await context.newPage();

  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => request.url().includes(server.url) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });

  // The middle of a square on the screen, found by the board's own coordinates.
  const pointOf = async (square) => {
    const box = (edge, label) =>
      page.locator(edge).first().getByText(label, { exact: true }).boundingBox();
    const [file, rank] = [await box('.files', square[0]), await box('.ranks', square.slice(1))];
    return [file.x + file.width / 2, rank.y + rank.height / 2];
  };
  let screen;
  const player = {
    page,
    pointOf,
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    open: (name) => page.getByRole('tab', { name }).click(),
    choose: (name) => page.getByRole('radio', { name }).check(),
    sees: (text, within = 'main') => page.locator(within).getByText(text).first().waitFor(),
    seesPieces: (count) =>
      page.waitForFunction((n) => document.querySelectorAll('cg-board piece').length === n, count),
    gameId: () => page.url().split('/').at(-1),
    async click(...squares) {
      for (const square of squares) {
        const point = await pointOf(square);
        await (options.hasTouch ? page.touchscreen.tap(...point) : page.mouse.click(...point));
      }
    },
    async drag(from, to) {
      await page.mouse.move(...(await pointOf(from)));
      await page.mouse.down();
      await page.mouse.move(...(await pointOf(to)), { steps: 4 });
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await page.mouse.up();
    },
    // Each step is a type of touch event, such as "Start", and the points of the fingers that are down.
    async touch(...steps) {
      screen ??= await context.newCDPSession(page);
      for (const [type, ...points] of steps) {
        const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
        await screen.send('Input.dispatchTouchEvent', { type: `touch${type}`, touchPoints });
      }
    },
    async type(moves) {
      await page.getByLabel('Type a move').fill(moves);
      await page.keyboard.press('Enter');
    },
    async begin(opponent, { choices = [], variant, fen } = {}) {
      await page.goto(fen ? `/?${new URLSearchParams({ variant, fen })}` : '/');
      for (const choice of choices) await player.choose(choice);
      await player.press(opponent);
      await page.locator('.board').waitFor();
    },
    async refuseWarnings() {
      await player.press('Settings');
      await page.getByLabel('Warn of mate').uncheck();
      await page.keyboard.press('Escape');
    },
    // With SCREENSHOTS naming a folder, keeps a picture for a person to look at.
    async picture(name, fullPage = false) {
      const folder = process.env.SCREENSHOTS;
      if (folder) await page.screenshot({ path: `${folder}/${name}.png`, fullPage });
    },
  };
  return player;
}
