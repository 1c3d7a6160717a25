// Stands in for lichess's export of a user's games, as lichess-org/api describes it. It answers every
// request that a browser makes to that host, so none leaves the machine.
const EARLIEST_SINCE = 1356998400070;
const FIRST_GAME = Date.UTC(2025, 0, 1);
const HOUR = 3600_000;

export const startOfGame = (number) => FIRST_GAME + number * HOUR + 345;

// The user's game of that number, which began so many hours into 2025.
export function lichessGame(user, number, { isOngoing = false, clocks = true } = {}) {
  const [date, time] = new Date(startOfGame(number)).toISOString().split(/[T.]/);
  const result = isOngoing ? '*' : '1-0';
  const tags = {
    Event: 'Rated Antichess game',
    Site: `https://lichess.org/${String(number).padStart(8, 'g')}`,
    Date: date.replaceAll('-', '.'),
    White: user,
    Black: `rival${number}`,
    Result: result,
    UTCDate: date.replaceAll('-', '.'),
    UTCTime: time,
    Variant: 'Antichess',
    TimeControl: '180+0',
    Termination: isOngoing ? 'Unterminated' : 'Normal',
  };
  const head = Object.entries(tags).map(([name, value]) => `[${name} "${value}"]\n`);
  const moves = '1. e3 { [%clk 0:03:00] } 1... b5 { [%clk 0:03:00] } 2. Bxb5 { [%clk 0:02:58] }';
  return `${head.join('')}\n${clocks ? moves : '1. e3 b5 2. Bxb5'} ${result}\n\n\n`;
}

function exportOf({ user, games, ongoing }, query) {
  const since = Number(query.get('since') ?? 0);
  const numbers = Array.from({ length: games }, (_, number) => number)
    .filter((number) => startOfGame(number) >= since)
    .filter((number) => number !== ongoing || query.get('ongoing') === 'true');
  if (query.get('sort') !== 'dateAsc') numbers.reverse();
  const clocks = query.get('clocks') === 'true';
  const texts = numbers.map((n) => lichessGame(user, n, { clocks, isOngoing: n === ongoing }));
  if (query.get('perfType') !== 'antichess') texts.push('[Variant "Standard"]\n\n1. e4 1-0\n\n\n');
  return texts;
}

// A test may change `games`, `ongoing` (a game's number), `refusals` (the 429s to come) and `breaksIn`
// (the game of the next answer in which it ends). `served` has the number of games in each answer.
export async function mockLichess(page, user, games) {
  const lichess = { user, games, refusals: 0, requests: 0, served: [] };
  await page.context().route('https://lichess.org/**', (route) => {
    const { pathname, searchParams: query } = new URL(route.request().url());
    const reply = (status, contentType, body) =>
      route.fulfill({ status, contentType, body, headers: { 'access-control-allow-origin': '*' } });
    const refuse = (status) => reply(status, 'application/json', '{"error": "Refused"}');
    lichess.requests++;
    if (lichess.refusals-- > 0) return refuse(429);
    if (pathname.toLowerCase() !== `/api/games/user/${user.toLowerCase()}`) return refuse(404);
    if (query.has('since') && !(query.get('since') >= EARLIEST_SINCE)) return refuse(400);
    if (route.request().headers().accept !== 'application/x-chess-pgn') return refuse(406);
    const texts = exportOf(lichess, query);
    if (lichess.breaksIn)
      texts.splice(lichess.breaksIn, Infinity, texts[lichess.breaksIn].slice(0, -34));
    lichess.breaksIn = undefined;
    lichess.served.push(texts.length);
    return reply(200, 'application/x-chess-pgn', texts.join(''));
  });
  return lichess;
}
