'use client';

import type { ReactNode } from 'react';
import { Area, Line, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import { formatCount } from '@/components/data/format';
import type { AdjustedRate } from '@/lib/analysis/recovery/replies';
import { ChartOrTable, type Column } from './chart-or-table';
import type { LegendItem } from './legend';
import { interval, kOfN, percent } from './rates';
import { type Frame, isLone, middle, type Slot } from './slots';
import { type Point, TimeChart } from './time-chart';

const COLOR = 'var(--chart-primary)';
const LEGEND: LegendItem[] = [
  { name: 'Share', color: COLOR, shape: 'line' },
  { name: '95% interval', color: COLOR, shape: 'band' },
];
const STILL = { isAnimationActive: false, connectNulls: false, pointerEvents: 'none' } as const;

interface RateChartProps<Row> {
  label: string;
  frame: Frame<Row>;
  rate: (row: Row) => AdjustedRate;
  /** The rows behind a bucket's n. */
  href: (slot: Slot<Row>) => string;
  empty: string;
}

/** A share over time inside its interval. A bucket with no data is a gap. */
export function RateChart<Row>({ label, frame, rate, href, empty }: RateChartProps<Row>): ReactNode {
  const target = (slot: Slot<Row>): string | undefined => (rate(slot.row).n > 0 ? href(slot) : undefined);
  const share = ({ row }: Slot<Row>): string | null => {
    const { value } = rate(row);
    return value === null ? null : percent(value);
  };
  const columns: Column<Row>[] = [
    { name: 'Share', text: share },
    { name: 'Count', text: ({ row }) => formatCount(rate(row).k) },
    { name: 'Out of', text: ({ row }) => formatCount(rate(row).n), href: target },
    { name: '95% interval', text: ({ row }) => interval(rate(row)) ?? '' },
  ];

  function tooltip(slot: Slot<Row>): ReactNode {
    const text = share(slot);
    if (text === null) return <p className="text-muted">No data</p>;
    return (
      <>
        <p>
          <span className="font-semibold">{text}</span> · {kOfN(rate(slot.row))}
        </p>
        <p className="text-muted">95% interval {interval(rate(slot.row))}</p>
      </>
    );
  }

  function band({ slot }: Point<Row>): [number, number] | null {
    const { low, high } = rate(slot.row).adjusted;
    return low === null || high === null ? null : [low, high];
  }

  return (
    <ChartOrTable label={label} frame={frame} legend={LEGEND} columns={columns}>
      <TimeChart
        label={label}
        frame={frame}
        height={180}
        yAxis={{ domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], tickFormatter: percent }}
        empty={frame.slots.every(({ row }) => rate(row).n === 0) && empty}
        tooltip={tooltip}
        href={target}
      >
        <Area {...STILL} dataKey={band} stroke="none" fill={COLOR} fillOpacity={0.16} activeDot={false} />
        <Line
          {...STILL}
          dataKey={({ slot }: Point<Row>) => rate(slot.row).value}
          stroke={COLOR}
          strokeWidth={1.75}
          dot={false}
          activeDot={{ r: 3.5, fill: COLOR, stroke: 'var(--color-surface)', pointerEvents: 'none' }}
        />
        <LonePoints frame={frame} rate={rate} />
      </TimeChart>
    </ChartOrTable>
  );
}

function LonePoints<Row>({ frame, rate }: Pick<RateChartProps<Row>, 'frame' | 'rate'>): ReactNode {
  const [toX, toY] = [useXAxisScale(), useYAxisScale()];
  if (!toX || !toY) return null;
  const values = frame.slots.map(({ row }) => rate(row).value);
  return (
    <ZIndexLayer zIndex={500}>
      {frame.slots
        .filter((_, index) => isLone(values, index))
        .map((slot) => {
          const {
            value,
            adjusted: { low, high },
          } = rate(slot.row);
          const x = toX(middle(slot));
          return (
            <g key={slot.from} data-lone-point pointerEvents="none">
              <line x1={x} x2={x} y1={toY(low)} y2={toY(high)} stroke={COLOR} strokeOpacity={0.2} strokeWidth={5} />
              <circle cx={x} cy={toY(value)} r={2.5} fill={COLOR} />
            </g>
          );
        })}
    </ZIndexLayer>
  );
}
