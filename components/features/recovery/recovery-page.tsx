'use client';

import clsx from 'clsx';
import { Download, EyeOff } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { bucketFor } from '@/components/data/bucket';
import { serverNow } from '@/components/data/clock';
import { rangeLabel } from '@/components/data/ticks';
import { QuietNotice } from '@/components/features/connect/quiet-notice';
import { MarkIncidents } from '@/components/shared/charts/incident-marks';
import { type Frame, toFrame, totalMs } from '@/components/shared/charts/slots';
import { ChoiceFilter } from '@/components/shared/filters/choice-filter';
import { FilteredPage } from '@/components/shared/filters/filtered-page';
import { GROUP_RULES } from '@/components/shared/filters/group-chips';
import { GroupPickers } from '@/components/shared/filters/group-pickers';
import { resolveRange } from '@/components/shared/filters/range';
import { useLinks } from '@/components/shared/filters/use-links';
import { useRangeApi } from '@/components/shared/filters/use-range-api';
import { useView } from '@/components/shared/filters/use-view';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import type { Figures, Recovery } from '@/lib/analysis/recovery/replies';
import { ONLY_AGENTS } from '@/lib/analysis/releases/wording';
import { BUCKETS } from '@/lib/core/api/replies';
import { formatDuration } from '@/lib/core/duration';
import { csvName } from '@/lib/core/text/csv-times';
import { type Range, SECOND } from '@/lib/core/time';
import { OperationFigures } from './operation-figures';
import { OutageFigures } from './outage-figures';
import { CURVE_RULES, RecoveryCurves } from './recovery-curves';
import type { Report } from './report';
import { SessionOpenFigures } from './session-open-figures';

const RULES = { bucket: BUCKETS, ...GROUP_RULES, ...CURVE_RULES };
const BUCKET_OPTIONS = Object.fromEntries(BUCKETS.map((bucket) => [bucket, `By ${bucket}`]));

const before = ({ from, to }: Range): Range => ({ from: Math.max(2 * from - to, 0), to: from });

async function download(frame: Frame<Figures>): Promise<void> {
  // The CSV writer is large, and few visits need it.
  const { recoveryCsv } = await import('./csv');
  const href = URL.createObjectURL(new Blob([recoveryCsv(frame)], { type: 'text/csv' }));
  const name = csvName('recovery', frame.to, frame.zone);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function RecoveryPage(): ReactNode {
  const view = useView(RULES);
  const { range, zone, filters, carried, set } = view;
  const { group, no_group, owner } = filters;
  const grouped = { group, no_group, owner };
  const bucket = filters.bucket ?? bucketFor(resolveRange(range, serverNow()));
  const enabled = view.problems.length === 0;
  const query = useRangeApi<Recovery>(
    '/api/v1/recovery',
    range,
    { ...filters, against: null, bucket, tz: zone },
    { enabled, everyMs: 10 * SECOND },
  );
  const { data, isPlaceholderData: outdated } = query;
  const frame = useMemo(() => data && toFrame<Figures>(data, data.tz), [data]);
  const rows = useLinks({ carried: { ...carried, ...grouped } });

  return (
    <FilteredPage
      title="Recovery"
      description="How often agents and workspaces recover without manual action."
      view={view}
      shown={outdated ? undefined : data}
      actions={
        <Button disabled={!frame || outdated} onClick={() => frame && download(frame)}>
          <Download aria-hidden />
          Export CSV
        </Button>
      }
      controls={
        <>
          <GroupPickers filters={filters} set={set} />
          <ChoiceFilter
            label="Bucket"
            none="Auto buckets"
            value={filters.bucket}
            options={BUCKET_OPTIONS}
            onChange={(chosen) => set({ bucket: chosen })}
          />
        </>
      }
    >
      <QuietNotice />
      {data && frame ? (
        <div
          aria-busy={outdated}
          className={clsx('grid grid-cols-1 gap-4', outdated && 'pointer-events-none grayscale')}
        >
          <MarkIncidents range={range} workspaceId={filters.workspace_id}>
            <Sections
              totals={data.totals}
              previous={data.previous}
              frame={frame}
              rows={rows}
              onlyAgents={Boolean(group ?? no_group ?? owner)}
            >
              <RecoveryCurves
                view={view}
                range={range}
                before={before(frame)}
                scope={{ workspace_id: filters.workspace_id, ...grouped }}
                unit="period"
              />
            </Sections>
          </MarkIncidents>
        </div>
      ) : (
        <Card>
          <Loaded query={query} rows={10}>
            {() => null}
          </Loaded>
        </Card>
      )}
    </FilteredPage>
  );
}

function Sections({
  children,
  onlyAgents,
  ...report
}: Report & { children: ReactNode; onlyAgents: boolean }): ReactNode {
  const { from, to, zone, bucket, unobserved } = report.frame;
  return (
    <>
      <div className="flex flex-wrap justify-between gap-x-6 gap-y-1 text-xs">
        <p className="text-muted">
          {rangeLabel({ from, to }, zone)}, by {bucket}. “Before” is {rangeLabel(before({ from, to }), zone)}.
        </p>
        {unobserved.length > 0 && (
          <p className="flex gap-1.5">
            <EyeOff aria-hidden className="mt-px size-3.5 shrink-0 text-muted" />
            Not observed for {formatDuration(totalMs(unobserved))}: grey bands count as neither online nor offline.
          </p>
        )}
      </div>
      <OutageFigures {...report} />
      {children}
      {onlyAgents ? (
        <p className="text-muted text-xs">{ONLY_AGENTS}</p>
      ) : (
        <>
          <SessionOpenFigures {...report} />
          <OperationFigures {...report} />
        </>
      )}
    </>
  );
}
