'use client';

import type { ReactNode } from 'react';
import { Area, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCount } from '@/components/data/format';
import { ChartSwitch, TableBox } from '@/components/shared/charts/chart-or-table';
import type { LegendItem } from '@/components/shared/charts/legend';
import { percent } from '@/components/shared/charts/rates';
import { TICK } from '@/components/shared/charts/time-axis';
import { Td, Th, Tr } from '@/components/ui/table';
import type { Curve } from '@/lib/analysis/recovery/replies';
import { formatDuration } from '@/lib/core/duration';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/core/time';

export interface NamedCurve {
  name: string;
  color: string;
  dashed?: boolean;
  curve: Curve;
}

type Point = Curve['points'][number];

const LABEL = 'Outages that were over';
const TICKS = [SECOND, 10 * SECOND, MINUTE, 5 * MINUTE, 30 * MINUTE, 4 * HOUR, DAY, 7 * DAY];
const STILL = { type: 'stepAfter', isAnimationActive: false, connectNulls: false, activeDot: false } as const;

const share = (band?: Point['over']): string => (band?.value == null ? 'no data' : percent(band.value));
const interval = (band?: Point['over']): string =>
  band?.low == null || band.high === null ? '' : `${percent(band.low)} to ${percent(band.high)}`;

/** The times of the points, up to the first tick by which no outage is left to follow. */
function timesOf(curves: readonly NamedCurve[]): number[] {
  const points = curves[0]?.curve.points ?? [];
  const last = points.find((_, index) => curves.every(({ curve }) => curve.points[index]?.at_risk === 0));
  const end = TICKS.find((tick) => tick >= Math.max(last?.after_ms ?? 7 * DAY, 30 * MINUTE)) ?? 0;
  return points.map(({ after_ms }) => after_ms).filter((time) => time <= end);
}

export function CurveChart({ curves }: { curves: NamedCurve[] }): ReactNode {
  const times = timesOf(curves);
  const data = times.map((time, index) => ({ time, points: curves.map(({ curve }) => curve.points[index]) }));
  type Row = (typeof data)[number];
  const legend: LegendItem[] = [
    ...curves.map(({ name, color }): LegendItem => ({ name, color, shape: 'line' })),
    { name: '95% interval', color: 'var(--chart-neutral)', shape: 'band' },
  ];
  const table = (
    <TableBox label={LABEL}>
      <thead className="sticky top-0 bg-subtle">
        <tr>
          <Th className="text-left">After</Th>
          {curves.flatMap(({ name }) =>
            [`${name}: over`, '95% interval', 'With no restart', 'Lasted longer'].map((column) => (
              <Th key={`${name} ${column}`}>{column}</Th>
            )),
          )}
        </tr>
      </thead>
      <tbody>
        {data.map(({ time, points }) => (
          <Tr key={time}>
            <th scope="row" className="pr-3 pl-4 text-left font-normal tabular-nums">
              {formatDuration(time)}
            </th>
            {curves.flatMap(({ name }, index) => {
              const { over, recovered, at_risk = 0 } = points[index] ?? {};
              const cells = {
                over: share(over),
                interval: interval(over),
                recovered: share(recovered),
                longer: formatCount(at_risk),
              };
              return Object.entries(cells).map(([column, text]) => <Td key={`${name} ${column}`}>{text}</Td>);
            })}
          </Tr>
        ))}
      </tbody>
    </TableBox>
  );
  return (
    <ChartSwitch label={LABEL} legend={legend} table={table}>
      <div role="img" aria-label={`${LABEL}: chart`} className="select-none **:outline-none">
        <ComposedChart
          responsive
          width="100%"
          height={240}
          data={data}
          margin={{ top: 14, right: 20, bottom: 0, left: 0 }}
          accessibilityLayer={false}
        >
          <CartesianGrid stroke="var(--chart-grid)" />
          <XAxis
            dataKey="time"
            type="number"
            scale="log"
            domain={['dataMin', 'dataMax']}
            ticks={TICKS.filter((tick) => times.includes(tick))}
            tickFormatter={formatDuration}
            height={22}
            tick={TICK}
            tickSize={4}
            stroke="var(--color-line-strong)"
          />
          <YAxis
            width={40}
            domain={[0, 1]}
            ticks={[0, 0.25, 0.5, 0.75, 1]}
            tickFormatter={percent}
            axisLine={false}
            tickLine={false}
            tick={TICK}
            tickSize={2}
          />
          <Tooltip
            isAnimationActive={false}
            filterNull={false}
            cursor={{ stroke: 'var(--color-line-strong)' }}
            content={({ active, activeIndex }) => {
              const row = active && activeIndex != null ? data[Number(activeIndex)] : undefined;
              return (
                row && (
                  <div className="grid gap-1 rounded-md border border-line-strong bg-surface px-2.5 py-2 text-xs tabular-nums shadow-lg">
                    <p className="font-medium">Over after {formatDuration(row.time)}</p>
                    {curves.map(({ name }, index) => (
                      <p key={name}>
                        {name}: <span className="font-semibold">{share(row.points[index]?.over)}</span>{' '}
                        <span className="text-muted">{interval(row.points[index]?.over)}</span>
                      </p>
                    ))}
                  </div>
                )
              );
            }}
          />
          {curves.map(({ name, color }, index) => (
            <Area
              {...STILL}
              key={name}
              dataKey={({ points }: Row) => {
                const { low = null, high = null } = points[index]?.over ?? {};
                return low === null || high === null ? null : [low, high];
              }}
              stroke="none"
              fill={color}
              fillOpacity={0.14}
            />
          ))}
          {curves.map(({ name, color, dashed }, index) => (
            <Line
              {...STILL}
              key={name}
              dataKey={({ points }: Row) => points[index]?.over.value ?? null}
              stroke={color}
              strokeWidth={2}
              strokeDasharray={dashed ? '5 3' : undefined}
              dot={false}
            />
          ))}
        </ComposedChart>
      </div>
    </ChartSwitch>
  );
}
