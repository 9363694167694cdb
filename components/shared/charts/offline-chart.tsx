'use client';

import clsx from 'clsx';
import dynamic from 'next/dynamic';
import { memo, type ReactNode, useMemo } from 'react';
import { useHref } from '@/components/data/env';
import { useZone } from '@/components/data/preferences';
import { useRangeApi } from '@/components/shared/filters/use-range-api';
import { Section } from '@/components/ui/card';
import { Failed, Loaded, Loading } from '@/components/ui/states';
import type { OfflineSeries } from '@/lib/agents/liveness/replies';
import { iso, SECOND } from '@/lib/core/time';
import type { OfflineRow } from './offline-plots';
import { type Slot, toFrame } from './slots';
import { useChartRange } from './use-chart-range';

// The chart library is as large as the rest of the page's code. Should it not arrive, the list must still stand.
const Plots = dynamic(
  () =>
    import('./marked-offline-plots').then(
      ({ MarkedOfflinePlots }) => MarkedOfflinePlots,
      () => NotLoaded,
    ),
  { loading: () => <Loading rows={3} /> },
);

function NotLoaded(): ReactNode {
  return <Failed error={new Error('The chart could not be loaded.')} onRetry={() => location.reload()} />;
}

interface OfflineChartProps {
  /** False while something more urgent is being read. */
  enabled: boolean;
  workspaceId?: string | null;
  release?: string | null;
  host?: string | null;
  label?: string;
  incident?: string;
  group?: string;
  noGroup?: string;
  owner?: string;
  service?: string;
  noService?: string;
  /** The page has filters that hold only for the present, which the chart cannot follow. */
  isWider?: boolean;
}

/** Agents offline over time. The range is in the URL. */
export const OfflineChart = memo(function OfflineChart({
  enabled,
  workspaceId,
  release,
  host,
  label,
  incident,
  group,
  noGroup,
  owner,
  service,
  noService,
  isWider,
}: OfflineChartProps): ReactNode {
  const { preset, bucket, notice, control } = useChartRange();
  const zone = useZone();
  const href = useHref();
  const filters = { workspace_id: workspaceId, release, tz: zone };
  const narrower = { host, label, incident, group, no_group: noGroup, owner, service, no_service: noService };
  const query = useRangeApi<OfflineSeries>(
    '/api/v1/offline',
    { preset },
    { ...filters, ...narrower, bucket },
    { everyMs: 10 * SECOND, enabled },
  );
  const frame = useMemo(() => query.data && toFrame<OfflineRow>(query.data, zone), [query.data, zone]);

  // The outage list has none of these filters, and would show more than the bar counts.
  const drops = Object.values(narrower).some(Boolean)
    ? undefined
    : ({ from, to }: Slot<OfflineRow>): string => href('/outages', { ...filters, from: iso(from), to: iso(to) });
  const wider = isWider ? '. Search, flag and next step do not apply here.' : '';
  const description = notice ?? `By the ${query.data?.bucket ?? bucket}, in ${zone}${wider}`;

  return (
    <Section title="Agents offline" description={description} actions={control}>
      <div className={clsx('-mb-2 min-h-38', query.isPlaceholderData && 'grayscale')}>
        <Loaded query={{ data: frame, error: query.error, refetch: query.refetch }} rows={3}>
          {(shown) => <Plots range={{ preset }} workspaceId={workspaceId} frame={shown} drops={drops} />}
        </Loaded>
      </div>
    </Section>
  );
});
