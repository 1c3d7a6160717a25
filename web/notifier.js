// The service worker, which only shows notifications: a phone's browser lets no page show its own.
// It sees all of the site's tabs, and so can keep quiet while the player is looking at one.

const tabs = () => self.clients.matchAll({ type: 'window', includeUncontrolled: true });

// The address is the tag, so a game has one notification however many tabs report it.
async function notify({ title, body, address }) {
  if ((await tabs()).some((tab) => tab.focused)) return;
  await self.registration.showNotification(title, { body, tag: address, icon: '/icon.svg' });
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
