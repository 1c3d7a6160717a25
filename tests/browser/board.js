// Waits for what a player's board shows.

// The FEN may be cut short.
export const seesFen = ({ page }, fen) => page.locator(`.board[data-fen^="${fen}"]`).waitFor();

export const seesArrows = ({ page }, kind, count) =>
  page.waitForFunction(
    ([selector, n]) => document.querySelectorAll(selector).length === n,
    [`.arrow.${kind}`, count],
  );
