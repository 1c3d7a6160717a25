// A page's WebSocket, which a test can slow down and cut. Call it before the page is opened.
export async function unreliableLink(page) {
  let [socket, isCut, holding] = [];
  await page.routeWebSocket(/socket/, (opened) => {
    if (isCut) return opened.close();
    socket = opened;
    const server = opened.connectToServer();
    opened.onMessage((text) => {
      if (!holding?.queue.length && !holding?.fits(JSON.parse(text))) return server.send(text);
      holding.queue.push(() => server.send(text));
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
    mend: () => (isCut = false),
  };
}
