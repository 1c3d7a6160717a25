// Games of a browser against the engine, or against a second player who uses the API.
import { visitor } from '../support/browser.js';
import { connect, post } from '../support/server.js';
import { answer } from '../support/tremolo.js';

export const squaresOf = (uci) => uci.match(/[a-p]\d+/g);

// The browser has White. `prepare` gets its page before anything is opened.
export async function sitDown(t, browser, server, challenge, { device, prepare } = {}) {
  const [white, black] = [await connect(server), await connect(server)];
  t.after(() => black.socket.close());
  const created = await white.call('create', { opponent: 'friend', color: 'white', ...challenge });
  const game = created.game.id;
  white.socket.close();
  await black.call('set_name', { name: 'Bo' });
  await black.call('join', { game });
  const state = async () => (await black.call('game', { game })).game;
  await state();

  const origins = [
    { origin: server.url, localStorage: [{ name: 'key', value: JSON.stringify(white.key) }] },
  ];
  const player = await visitor(t, browser, server, { ...device, storageState: { origins } });
  const prepared = await prepare?.(player.page);
  await player.page.goto(`/game/${game}`);
  await player.page.locator('.board').waitFor();
  const opponent = (call, args) => black.call(call, { game, ...args });
  const reply = async (moves) =>
    opponent('move', { ply: (await state()).moves.length, moves: moves.split(' ') });
  return { player, page: player.page, prepared, black, opponent, reply, state };
}

// Plays against the engine to the end, with moves from the command line's own engine.
export async function playOut(player, server, makeTurn) {
  for (let plies = -1; ;) {
    const isOnMove = (count) => {
      const status = document.querySelector('.status').textContent;
      const isNew = document.querySelectorAll('.moves .move').length > count;
      return /wins|Draw/.test(status) || (isNew && status.startsWith('Your turn'));
    };
    await player.page.waitForFunction(isOnMove, plies);
    const { game } = await post(server, 'game', { game: player.gameId() });
    if (game.status === 'over') return game;
    const { moves } = answer(
      'analyse',
      '--nodes=3000',
      `--variant=${game.variant}`,
      `--fen=${game.fen}`,
    );
    await makeTurn(moves, game);
    plies = game.moves.length + moves.length;
  }
}
