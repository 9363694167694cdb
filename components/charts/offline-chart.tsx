'use client';

import clsx from 'clsx';
import { useQueryState } from 'nuqs';
import { memo, type ReactNode, useMemo } from 'react';
import { useHref } from '@/components/data/env';
import { useZone } from '@/components/data/preferences';
import { PRESETS, type Preset, quote } from '@/components/filters/range';
import { useRangeApi } from '@/components/filters/use-range-api';
import { Section } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import type { Bucket } from '@/lib/api/replies';
import type { OfflineSeries } from '@/lib/liveness/replies';
import { iso, SECOND } from '@/lib/time';
import { CountChart, type CountSeries } from './count-chart';
import { type Slot, toFrame } from './slots';

type Row = OfflineSeries['buckets'][number];

const DEFAULT = { preset: '6h', bucket: 'minute' } as const;
const CHOICES: { preset: Preset; bucket: Bucket }[] = [
  { preset: '1h', bucket: 'minute' },
  DEFAULT,
  { preset: '24h', bucket: 'hour' },
  { preset: '7d', bucket: 'hour' },
];
const HEIGHT = 120;

interface OfflineChartProps {
  workspaceId?: string | null;
  release?: string | null;
  host?: string | null;
}

/** Agents offline over time. Drops and returns are drawn apart, since a flat line may hide a fleet that flaps. */
export const OfflineChart = memo(function OfflineChart({ workspaceId, release, host }: OfflineChartProps): ReactNode {
  const [asked, setAsked] = useQueryState('range');
  const known = CHOICES.find((choice) => choice.preset === asked);
  const { preset, bucket } = known ?? DEFAULT;
  const zone = useZone();
  const href = useHref();
  const filters = { workspace_id: workspaceId, release, tz: zone };
  const query = useRangeApi<OfflineSeries>(
    '/api/v1/offline',
    { preset },
    { ...filters, host, bucket },
    { everyMs: 10 * SECOND },
  );
  const frame = useMemo(() => query.data && toFrame<Row>(query.data, zone), [query.data, zone]);

  // The outage list has no host filter, and would show more than the bar counts.
  const drops = host
    ? undefined
    : ({ from, to }: Slot<Row>): string => href('/outages', { ...filters, from: iso(from), to: iso(to) });
  const level: CountSeries<Row>[] = [
    { name: 'Most offline at once', color: 'var(--chart-danger)', count: (row) => row.offline },
  ];
  const flow: CountSeries<Row>[] = [
    { name: 'Dropped', color: 'var(--chart-warn)', count: (row) => row.dropped, href: drops },
    { name: 'Returned', color: 'var(--chart-primary)', count: (row) => row.returned, below: true },
  ];
  const description =
    asked && !known
      ? `This chart has no range ${quote(asked)}, so it shows the ${PRESETS[preset].name.toLowerCase()}.`
      : `By the ${query.data?.bucket ?? bucket}, in ${zone}`;

  const ranges = (
    <fieldset aria-label="Chart range" className="flex rounded-md bg-subtle p-0.5">
      {CHOICES.map((choice) => (
        <button
          key={choice.preset}
          type="button"
          title={PRESETS[choice.preset].name}
          aria-pressed={choice.preset === preset}
          onClick={() => setAsked(choice === DEFAULT ? null : choice.preset)}
          className="h-6 rounded px-2 font-medium text-muted text-xs hover:text-fg aria-pressed:bg-surface aria-pressed:text-fg aria-pressed:shadow-xs"
        >
          {choice.preset}
        </button>
      ))}
    </fieldset>
  );

  return (
    <Section title="Agents offline" description={description} actions={ranges}>
      <div className={clsx('-mb-2 min-h-38', query.isPlaceholderData && 'grayscale')}>
        <Loaded query={{ data: frame, error: query.error, refetch: query.refetch }} rows={3}>
          {(shown) => (
            <div className="grid gap-x-8 gap-y-2 md:grid-cols-2">
              <CountChart
                label="Agents offline over time"
                frame={shown}
                series={level}
                height={HEIGHT}
                empty={
                  shown.slots.some(({ row }) => row.offline !== null) ? 'None seen offline' : 'No data in this range'
                }
              />
              <CountChart
                label="Drops and returns"
                frame={shown}
                series={flow}
                height={HEIGHT}
                empty="No drops or returns seen"
              />
            </div>
          )}
        </Loaded>
      </div>
    </Section>
  );
});
