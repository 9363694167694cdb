'use client';

import clsx from 'clsx';
import { ArrowUp, Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount, plural } from '@/components/data/format';
import type { Params } from '@/components/data/url';
import { isMoving, type RangeChoice } from '@/components/shared/filters/range';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty, Loaded } from '@/components/ui/states';
import { ExactTime } from '@/components/ui/time';
import { type ListSource, type Page, useLiveList } from './use-live-list';

interface LiveListProps<Reply extends Page, Row> {
  source: ListSource<Reply, Row>;
  /** What a row is, in the singular. */
  noun: string;
  range: RangeChoice;
  filters: Params;
  /** A row is open, so the list must hold still; `onRelease` closes it. */
  reading?: boolean;
  onRelease?: () => void;
  empty: ReactNode;
  children: (rows: Row[]) => ReactNode;
}

/** A list that follows new rows, but never moves while someone points at it, reads it, or has paused it. */
export function LiveList<Reply extends Page, Row>(props: LiveListProps<Reply, Row>): ReactNode {
  const { source, noun, range, filters, reading = false, onRelease, empty, children } = props;
  const [paused, setPaused] = useState(false);
  const [pointing, setPointing] = useState(false);
  const [focused, setFocused] = useState(false);
  const hold = paused || reading || pointing || focused;
  const { query, paged, waiting, searchedTo, catchUp, older } = useLiveList(source, range, filters, hold);

  function status(): string {
    if (query.error) return 'Not updating';
    if (!query.data) return 'Loading';
    if (paused) return 'Paused';
    if (hold || paged) return 'On hold';
    return isMoving(range) ? 'Live' : 'Fixed range';
  }
  function showNewest(): void {
    onRelease?.();
    setFocused(false);
    catchUp();
  }

  const count = query.data?.length ?? 0;
  return (
    <Card className="overflow-clip">
      <div className="flex h-12 items-center gap-2 border-b px-4">
        <p className={clsx('flex min-w-0 items-center gap-2 font-medium', query.error && 'text-danger')}>
          <span
            aria-hidden
            className={clsx(
              'size-2 shrink-0 rounded-full',
              status() === 'Live' ? 'bg-accent' : 'border border-current',
            )}
          />
          <span className="truncate">{status()}</span>
        </p>
        <p className="mr-auto whitespace-nowrap text-muted tabular-nums max-sm:invisible max-sm:w-0">
          {count > 0 && (older ? `Newest ${plural(count, noun)}` : plural(count, noun))}
        </p>
        {(waiting.count > 0 || paged) && (
          <Button size="sm" onClick={showNewest}>
            <ArrowUp aria-hidden />
            {waiting.count > 0 ? `Show ${formatCount(waiting.count)}${waiting.more ? '+' : ''} new` : 'Back to newest'}
          </Button>
        )}
        <Button
          size="sm"
          onClick={() => {
            if (paused) showNewest();
            setPaused(!paused);
          }}
        >
          {paused ? <Play aria-hidden /> : <Pause aria-hidden />}
          {paused ? 'Resume' : 'Pause'}
        </Button>
      </div>
      <Loaded query={query} rows={8}>
        {(rows) =>
          rows.length === 0 ? (
            searchedTo ? (
              <Empty title="No match so far" />
            ) : (
              empty
            )
          ) : (
            // biome-ignore lint/a11y/noStaticElementInteractions: it only notes where the reader is
            <div
              onPointerEnter={() => setPointing(true)}
              onPointerLeave={() => setPointing(false)}
              // A click leaves focus behind too, and must not freeze the list forever.
              onFocus={(event) => setFocused(event.target.matches(':focus-visible'))}
              onBlur={() => setFocused(false)}
            >
              {children(rows)}
            </div>
          )
        }
      </Loaded>
      {(count > 0 || searchedTo) && (
        <div className="grid justify-items-center gap-2 border-t p-3 text-muted">
          {searchedTo && (
            <p role="status" className="text-center">
              Searched back to <ExactTime time={searchedTo} />. Earlier {noun}s are not searched yet. A workspace or an
              agent id makes this quicker.
            </p>
          )}
          {older?.error && (
            <p role="alert" className="text-danger">
              {older.error.message}
            </p>
          )}
          {older ? (
            <Button onClick={older.load} aria-busy={older.pending} className="text-fg">
              {older.pending ? 'Loading…' : searchedTo ? 'Search further back' : `Load older ${noun}s`}
            </Button>
          ) : (
            <p className="text-xs">{plural(count, noun)} in total.</p>
          )}
        </div>
      )}
    </Card>
  );
}
