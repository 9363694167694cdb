import Link from 'next/link';
import type { ReactNode } from 'react';
import { formatCount } from '@/components/data/format';

/** A count that leads to its rows. `of` says what it counts, for those who cannot see the column. */
export function CountLink({ count, of, href }: { count: number; of: string; href: string }): ReactNode {
  if (count === 0) return <span className="text-muted">0</span>;
  return (
    <Link prefetch={false} href={href} aria-label={`${formatCount(count)} ${of}`} className="link tabular-nums">
      {formatCount(count)}
    </Link>
  );
}
