// What the tests of boards and studies do on the analysis board.
import { readFileSync } from 'node:fs';

// A script for each new page. A blank one has no storage.
export const withoutEngine = () => location.host && localStorage.setItem('engine', 'false');

export async function comment(player, text) {
  await player.open('Notes');
  await player.page.getByLabel(/^Comment (after|on)/).fill(text);
}

export const isSaved = ({ page }) =>
  page.locator('.save-state').getByText('Saved', { exact: true }).waitFor();

export const isAt = ({ page }, move) =>
  page.locator('.moves [aria-current="true"]', { hasText: move }).waitFor();

export const lacks = ({ page }, text) =>
  page.locator('.moves').getByText(text).first().waitFor({ state: 'detached' });

export async function play(player, moves) {
  await player.type(moves);
  await isAt(player, moves.split(' ').at(-1));
}

export async function paste(player, text) {
  await player.page.getByLabel('Paste a FEN or PGN').fill(text);
  await player.press('Import');
}

export const openFile = ({ page }, name, text) =>
  page
    .getByLabel('Open a file')
    .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

// Opens a part of the Study panel.
export async function unfold(player, title) {
  await player.open('Study');
  await player.page.locator('details:not([open]) > summary', { hasText: title }).click();
}

export async function downloaded(player) {
  const [download] = await Promise.all([
    player.page.waitForEvent('download'),
    player.press('Download PGN'),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

export const hasChapters = ({ page }, names) =>
  page.waitForFunction(
    (expected) =>
      [...document.querySelectorAll('.chapters button')].map((b) => b.textContent).join('|') ===
      expected,
    names.join('|'),
  );

// The same person in another tab of the browser.
export async function otherTab({ page: first }, address = first.url()) {
  const page = await first.context().newPage();
  await page.goto(address);
  return {
    page,
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    open: (name) => page.getByRole('tab', { name }).click(),
    sees: (text, within = 'main') => page.locator(within).getByText(text).first().waitFor(),
    async type(moves) {
      await page.getByLabel('Type a move').fill(moves);
      await page.keyboard.press('Enter');
    },
  };
}
