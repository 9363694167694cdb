import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { serverNow } from '@/components/data/clock';
import { useHref } from '@/components/data/env';
import { read } from '@/components/data/request';
import type { Params } from '@/components/data/url';
import { type RangeChoice, rangeQuery } from '@/components/shared/filters/range';
import { useRangeApi } from '@/components/shared/filters/use-range-api';
import { SECOND } from '@/lib/core/time';
import { withKeys } from './keys';

const PAGE_SIZE = 100;

export interface Page {
  next_cursor: string | null;
  /** Set if a search paused there, before its page was full. */
  searched_to?: string;
}

export interface ListSource<Reply extends Page, Row> {
  path: string;
  rows: (reply: Reply) => Row[];
  identify: (row: Row) => string;
}

export interface LiveList<Row> {
  query: { data: Row[] | undefined; error: Error | null; refetch: () => unknown };
  /** Older pages are on show, which holds the list still. */
  paged: boolean;
  /** Rows on the newest page that are not on show, and whether there may be more of them. */
  waiting: { count: number; more: boolean };
  /** Nothing before this time is searched yet. */
  searchedTo: string | undefined;
  catchUp(): void;
  older: { load(): void; pending: boolean; error: Error | null } | null;
}

/** The newest page, live until it is held or older pages are added. Remount it when the filters change. */
export function useLiveList<Reply extends Page, Row>(
  { path, rows, identify }: ListSource<Reply, Row>,
  range: RangeChoice,
  filters: Params,
  hold: boolean,
): LiveList<Row> {
  const href = useHref();
  const params = { ...filters, limit: PAGE_SIZE };
  const [pages, setPages] = useState<Reply[]>([]);
  // A search that pauses has used all the time that it may, and would do so at each refresh.
  const everyMs = (pages[0]?.searched_to ? 30 : 2) * SECOND;
  const { data: newest, error, refetch } = useRangeApi<Reply>(path, range, params, { everyMs, keepPrevious: false });
  const older = useMutation({
    mutationFn: (cursor: string) => read<Reply>(href(path, { ...params, ...rangeQuery(range, serverNow()), cursor })),
    // A page belongs only after the one whose cursor fetched it.
    onSuccess: (page, cursor) => setPages((now) => (now.at(-1)?.next_cursor === cursor ? [...now, page] : now)),
  });

  // A held row keeps its place, but says what is true now.
  const fresh = new Map((newest ? rows(newest) : []).map((row) => [identify(row), row]));
  const shown = pages.flatMap(rows).map((row) => fresh.get(identify(row)) ?? row);
  const paged = pages.length > 1 || older.isPending;
  const held = (hold || paged) && pages.length > 0;
  if (newest && !held && pages[0] !== newest) setPages([newest]);

  const known = new Set(withKeys(shown, identify).map(({ key }) => key));
  const count = withKeys(newest ? rows(newest) : [], identify).filter(({ key }) => !known.has(key)).length;
  const cursor = pages.at(-1)?.next_cursor;
  return {
    query: { data: pages.length > 0 ? shown : undefined, error, refetch },
    paged,
    waiting: { count, more: count === PAGE_SIZE },
    searchedTo: pages.at(-1)?.searched_to,
    catchUp: () => setPages(newest ? [newest] : []),
    older: cursor
      ? { load: () => older.isPending || older.mutate(cursor), pending: older.isPending, error: older.error }
      : null,
  };
}
