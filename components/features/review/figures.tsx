import clsx from 'clsx';
import { ArrowDownRight, ArrowUpRight, CircleCheck, OctagonAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import type { Params } from '@/components/data/url';
import { signed } from '@/components/shared/charts/rates';
import { Badge } from '@/components/ui/badge';
import type { AvailabilityFigures } from '@/lib/analysis/availability/replies';
import { formatLost, meetsTarget, percentLeft } from '@/lib/analysis/availability/wording';

export function Lost({ ms }: { ms: number }): ReactNode {
  return (
    <data value={ms} className="whitespace-nowrap tabular-nums">
      {formatLost(ms)}
    </data>
  );
}

/** Down time that leads to its rows. */
export function LostLink({ ms, params, of }: { ms: number; params: Params; of: string }): ReactNode {
  if (ms === 0) return <span className="text-muted">None</span>;
  return (
    <EnvLink href="/downtime" params={params} aria-label={`${formatLost(ms)} lost: ${of}`} className="link">
      <Lost ms={ms} />
    </EnvLink>
  );
}

type TargetProps = Pick<AvailabilityFigures, 'value' | 'target'> & { doubt: string | undefined };

export function TargetBadge({ value, target, doubt }: TargetProps): ReactNode {
  if (target === null) return <span className="text-muted">No target</span>;
  if (value === null) return <span className="text-muted">{target}%</span>;
  const isMet = meetsTarget(value, target);
  if (isMet && doubt) {
    return (
      <span title={doubt} className="text-muted">
        {target}%, not judged
      </span>
    );
  }
  return (
    <Badge tone={isMet ? 'ok' : 'danger'}>
      {isMet ? <CircleCheck aria-hidden /> : <OctagonAlert aria-hidden />}
      {isMet ? 'Meets' : 'Below'} {target}%
    </Badge>
  );
}

export function BudgetLeft({ left }: { left: number | null }): ReactNode {
  if (left === null) return <span className="text-muted">–</span>;
  const percent = percentLeft(left);
  return (
    <span className={clsx('whitespace-nowrap tabular-nums', percent < 0 && 'text-danger')}>
      {percent < 0 ? `Over by ${formatCount(-percent)}%` : `${percent}%`}
    </span>
  );
}

/** In percentage points. */
export function Change({ value, before }: { value: number | null; before: number | null }): ReactNode {
  if (value === null || before === null) return <span className="text-muted">–</span>;
  const points = Math.round((value - before) * 10_000) / 100;
  const Icon = points > 0 ? ArrowUpRight : ArrowDownRight;
  return (
    <span className={clsx('inline-flex items-center gap-0.5 whitespace-nowrap', points < 0 && 'text-danger')}>
      {points !== 0 && <Icon aria-hidden className="size-[1em]" />}
      {signed(points)} pts
    </span>
  );
}
