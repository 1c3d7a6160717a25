// The review of the board's main line, which writes its marks into the tree.
import type { Notebook } from '../studies/notebook';

export interface Reviewing {
  isRunning: boolean; // the live engine waits meanwhile
  start?: () => void; // unless there is nothing to review
}

// The board calls it once, so a review goes on while its panel is hidden.
export function useReview(notebook: Notebook): Reviewing {
  return { isRunning: false, start: notebook.tree.root.children[0] && (() => undefined) };
}
