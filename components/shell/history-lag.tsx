import { History } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { reportLag, useReportedLag } from '@/components/data/reported';
import { formatDuration } from '@/lib/core/duration';
import { SECOND } from '@/lib/core/time';

/** Less than this is within the time between two polls. */
const SHOWN_FROM_MS = 5 * SECOND;

export function HistoryLag(): ReactNode {
  const lagMs = Number(useReportedLag());
  const path = usePathname();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the next page may read no history at all.
  useEffect(() => reportLag('0'), [path]);
  if (lagMs < SHOWN_FROM_MS) return null;
  return (
    <section aria-label="History lag" className="border-t bg-warn-soft text-warn text-xs">
      <div className="gutter flex gap-2 py-2">
        <History aria-hidden className="mt-px size-3.5 shrink-0" />
        <p>
          <strong className="font-semibold">History on this page is {formatDuration(lagMs)} behind.</strong> It comes
          from a read replica that lags. Live states and paging are up to date.
        </p>
      </div>
    </section>
  );
}
