// A player's key, and the progress that the browser has yet to send.

export const keyOf = ({ page }) => page.evaluate(() => JSON.parse(localStorage.getItem('key')));

// It leaves the site's pages, so that nothing more is done under the old key.
export async function useKey({ page }, key) {
  await page.goto('/health');
  await page.evaluate((key) => localStorage.setItem('key', JSON.stringify(key)), key);
}

export const isSaved = ({ page }) =>
  page.waitForFunction(() => !Object.keys(localStorage).some((name) => name.startsWith('unsent')));
