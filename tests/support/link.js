// A page's WebSocket, which a test can slow down and cut. Call it before the page is opened. `amend`
// may change each request on its way.
export async function unreliableLink(page, amend = (request) => request) {
  let [socket, isCut, holding, lost] = [];
  await page.routeWebSocket(/socket/, (opened) => {
    if (isCut) return opened.close();
    socket = opened;
    const server = opened.connectToServer();
    server.onMessage((text) => lost || opened.send(text));
    opened.onMessage((text) => {
      if (lost === 'all') return;
      const request = amend(JSON.parse(text));
      const send = () => server.send(JSON.stringify(request));
      if (!holding?.queue.length && !holding?.fits(request)) return send();
      holding.queue.push(send);
      holding.onHeld();
    });
  });
  return {
    // Holds the first call that fits, and all after it. Resolves when that call has come.
    hold: (fits = () => true) => new Promise((onHeld) => (holding = { fits, onHeld, queue: [] })),
    release() {
      for (const send of holding.queue) send();
      holding = undefined;
    },
    // What is held is lost.
    async cut() {
      [isCut, holding] = [true, undefined];
      await socket.close();
      await page.getByText('Connecting…').waitFor({ state: 'attached' });
    },
    // Loses 'all' messages, or just the 'replies', and closes nothing.
    lose: (what) => (lost = what),
    mend: () => (isCut = lost = false),
  };
}
