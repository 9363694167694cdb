import { hash } from 'node:crypto';
import { badCursor } from './cursor';

/** A row's mark is 42 bits of a hash of its id. This many marks fit the 8 KB that proxies allow a request line. */
const MARK = 7;
const MOST_RANKED = 1000;
/** Where the rest goes by id: enough of a hash to tell any two apart. */
const PLACE = 16;
const CURSOR = new RegExp(`^((?:[\\w-]{${MARK}}){1,${MOST_RANKED}})(?:\\.([\\w-]{${PLACE}}))?$`);

/**
 * One page of a list whose order may change between requests, as when it goes by counts. No row is repeated or skipped,
 * because the cursor names the rows given so far. Once it is full, the rest follow in a fixed order.
 */
export function pageOf<Row>(
  ranked: readonly Row[],
  { cursor, limit }: { cursor?: string; limit: number },
  idOf: (row: Row) => string,
): { page: Row[]; next_cursor: string | null } {
  const [read, marks = '', after = ''] = CURSOR.exec(cursor ?? '') ?? [];
  if (cursor !== undefined && !read) throw badCursor();
  const given = new Set(marks.match(new RegExp(`.{${MARK}}`, 'g')));
  const room = Math.min(limit, MOST_RANKED - marks.length / MARK);
  const left: { row: Row; place: string }[] = [];
  for (const row of ranked) {
    const place = hash('sha256', idOf(row), 'base64url').slice(0, PLACE);
    if (place > after && !given.has(place.slice(0, MARK))) left.push({ row, place });
    // While the cursor has room, the rest need not be hashed.
    if (room === limit && left.length > limit) break;
  }

  const named = left.splice(0, room);
  const others = left.sort((a, b) => (a.place < b.place ? -1 : 1)).splice(0, limit - named.length);
  const last = others.at(-1);
  const next = marks + named.map(({ place }) => place.slice(0, MARK)).join('') + (last ? `.${last.place}` : '');
  return { page: [...named, ...others].map(({ row }) => row), next_cursor: left.length > 0 ? next : null };
}
