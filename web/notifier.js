// The service worker, which only shows notifications: a phone's browser lets no page show its own.
// It sees all of the site's tabs, and so can keep quiet while the player is looking at one.

const tabs = () => self.clients.matchAll({ type: 'window', includeUncontrolled: true });

// By game, as every tab reports the same news.
const lastNews = new Map();

// The tag gives a game one notification. Without `renotify` a new one would replace it in silence.
async function notify({ title, body, fen, address }) {
  const news = `${title} ${fen}`;
  if (lastNews.get(address) === news) return;
  lastNews.set(address, news);
  if ((await tabs()).some((tab) => tab.focused)) return;
  const options = { body, tag: address, renotify: true, icon: '/icon.svg' };
  await self.registration.showNotification(title, options);
}

async function openGame(address) {
  const tab = (await tabs()).find(({ url }) => new URL(url).pathname === address);
  await (tab ? tab.focus() : self.clients.openWindow(address));
}

self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('message', (event) => event.waitUntil(notify(event.data)));
self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openGame(event.notification.tag));
});
