'use client';

import { useRouter } from 'next/navigation';
import { type ComponentProps, type ReactNode, useId } from 'react';
import {
  CartesianGrid,
  ComposedChart,
  Tooltip,
  useChartWidth,
  usePlotArea,
  useXAxisScale,
  XAxis,
  YAxis,
} from 'recharts';
import { formatDuration } from '@/components/data/format';
import { DAY, type Range } from '@/lib/time';
import { IncidentFlags, IncidentNames } from './incident-marks';
import { type Frame, middle, type Slot } from './slots';
import { rangeLabel, tickLabel, timeTicks } from './ticks';

const TICK = { fill: 'var(--chart-axis)', fontSize: 11 };
const TICK_ROOM_PX = 72;

export interface Point<Row> {
  time: number;
  slot: Slot<Row>;
}

interface TimeChartProps<Row> {
  label: string;
  frame: Frame<Row>;
  height: number;
  yAxis: ComponentProps<typeof YAxis>;
  /** Said over the plot when there is nothing to draw. */
  empty?: string | false;
  tooltip: (slot: Slot<Row>) => ReactNode;
  /** Where a click on a bucket leads. */
  href?: (slot: Slot<Row>) => string | undefined;
  children: ReactNode;
}

/** What all charts over time share: the axes, the unobserved band, the incidents, the tooltip and the click on a bucket. */
export function TimeChart<Row>({
  label,
  frame,
  height,
  yAxis,
  empty,
  tooltip,
  href,
  children,
}: TimeChartProps<Row>): ReactNode {
  const points = frame.slots.map((slot): Point<Row> => ({ time: middle(slot), slot }));
  return (
    // The table view serves the keyboard and screen readers, so the drawing is one image.
    <div role="img" aria-label={`${label}: ${empty || 'chart'}`} className="relative select-none **:outline-none">
      <ComposedChart
        responsive
        width="100%"
        height={height}
        data={points}
        margin={{ top: 14, right: 12, bottom: 0, left: 0 }}
        stackOffset="sign"
        accessibilityLayer={false}
      >
        <CartesianGrid vertical={false} stroke="var(--chart-grid)" />
        <TimeAxis frame={frame} />
        <YAxis width={40} axisLine={false} tickLine={false} tick={TICK} tickSize={2} interval={0} {...yAxis} />
        <Backdrop frame={frame} href={href} />
        <IncidentFlags range={frame} />
        <Tooltip
          isAnimationActive={false}
          filterNull={false}
          cursor={{ stroke: 'var(--color-line-strong)', pointerEvents: 'none' }}
          wrapperStyle={{ zIndex: 10 }}
          content={({ active, activeIndex }) => {
            const slot = active && activeIndex != null ? frame.slots[Number(activeIndex)] : undefined;
            return (
              slot && (
                <div className="grid min-w-40 gap-1 rounded-md border border-line-strong bg-surface px-2.5 py-2 text-xs tabular-nums shadow-lg">
                  <p className="font-medium">{rangeLabel(slot, frame.zone)}</p>
                  {tooltip(slot)}
                  {slot.unobservedMs > 0 && (
                    <p className="text-muted">Not observed for {formatDuration(slot.unobservedMs)}</p>
                  )}
                  <IncidentNames range={slot} />
                </div>
              )
            );
          }}
        />
        {children}
      </ComposedChart>
      {empty && (
        <p className="pointer-events-none absolute inset-0 bottom-5 left-10 grid place-items-center text-center text-muted text-xs">
          <span className="rounded bg-surface px-2 py-1">{empty}</span>
        </p>
      )}
    </div>
  );
}

function TimeAxis({ frame }: { frame: Frame<unknown> }): ReactNode {
  const most = Math.max(5, Math.floor((useChartWidth() ?? 0) / TICK_ROOM_PX));
  // A day's date goes under its bar: at midnight it would stand between two.
  const days = frame.bucket === 'day' ? (frame.to - frame.from) / DAY : 0;
  const shift = days > 0 ? DAY / 2 : 0;
  const ticks = timeTicks(
    { from: frame.from - shift, to: frame.to - shift },
    frame.zone,
    Math.min(most, days ? days * 1.5 : most),
  );
  return (
    <XAxis
      dataKey="time"
      type="number"
      domain={[frame.from, frame.to]}
      allowDataOverflow
      ticks={ticks.map((tick) => tick + shift)}
      tickFormatter={(tick: number) => tickLabel(tick - shift, frame.zone, frame)}
      interval={0}
      height={22}
      tick={TICK}
      tickSize={4}
      stroke="var(--color-line-strong)"
    />
  );
}

/** Where a span of time lies on the plot, in pixels. Only for use inside a chart. */
export function useExtent(): (range: Range) => { x: number; width: number } {
  const scale = useXAxisScale();
  return ({ from, to }) => {
    const x = scale?.(from) ?? 0;
    return { x, width: (scale?.(to) ?? 0) - x };
  };
}

function Backdrop<Row>({ frame, href }: Pick<TimeChartProps<Row>, 'frame' | 'href'>): ReactNode {
  const hatch = useId();
  const router = useRouter();
  const plot = usePlotArea();
  const extent = useExtent();
  if (!plot) return null;
  const column = { y: plot.y, height: plot.height };
  return (
    <g>
      <pattern id={hatch} width={6} height={6} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect width={6} height={6} fill="var(--chart-unobserved)" opacity={0.5} />
        <rect width={2} height={6} fill="var(--chart-unobserved)" />
      </pattern>
      {frame.unobserved.map((gap) => {
        const { x, width } = extent(gap);
        return <rect key={gap.from} {...column} x={x} width={Math.max(width, 2)} fill={`url(#${hatch})`} />;
      })}
      {frame.slots.map((slot) => {
        const target = href?.(slot);
        return (
          target && (
            // biome-ignore lint/a11y/noStaticElementInteractions: the table view holds the same links
            <rect
              key={slot.from}
              {...column}
              {...extent(slot)}
              onClick={() => router.push(target)}
              className="cursor-pointer fill-transparent hover:fill-fg/5"
            />
          )
        );
      })}
    </g>
  );
}
