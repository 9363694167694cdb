import clsx from 'clsx';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatTime } from '@/components/data/format';
import { Legend, type LegendItem, UNOBSERVED } from '@/components/shared/charts/legend';
import { unobservedWithin } from '@/lib/agents/liveness/observed';
import type { Review, ReviewRow } from '@/lib/analysis/availability/replies';
import { formatAvailability, formatLost, meetsTarget } from '@/lib/analysis/availability/wording';
import { formatDuration } from '@/lib/core/duration';
import { MINUTE } from '@/lib/core/time';

/** A worse day has a shorter bar as well as another colour. */
interface Grade extends LegendItem {
  from: number;
  height: string;
}

const GOOD = { color: 'var(--chart-ok)', height: '100%' };
const BAD = { color: 'var(--chart-danger)', height: '40%', from: 0 };

const gradesFor = (target: number | null): Grade[] =>
  target === null
    ? [
        { ...GOOD, name: '99.9% or more', from: 99.9 },
        { name: '99% or more', color: 'var(--chart-warn)', height: '70%', from: 99 },
        { ...BAD, name: 'Under 99%' },
      ]
    : [
        { ...GOOD, name: 'Meets the target', from: target },
        { ...BAD, name: 'Below the target' },
      ];

function Bar({ value, target }: { value: number | null; target: number | null }): ReactNode {
  const grade = value === null ? undefined : gradesFor(target).find(({ from }) => meetsTarget(value, from));
  if (!grade) return <span className="block h-full rounded-xs border border-line-strong border-dashed" />;
  return (
    <span className="flex h-full items-end overflow-clip rounded-xs bg-subtle">
      <span className="grow" style={{ height: grade.height, background: grade.color }} />
    </span>
  );
}

const dayName = (start: string, zone: string): string => formatTime(start, zone, 'ccc d LLL');

export function DayStrip({ review }: { review: Review }): ReactNode {
  const { days, tz, totals, filter } = review;
  const gaps = review.unobserved.map(({ from, to }) => ({ from: Date.parse(from), to: Date.parse(to) }));
  const slots = days.map((day, index) => {
    const to = days[index + 1]?.start ?? review.to;
    return { ...day, to, unobservedMs: unobservedWithin(gaps, Date.parse(day.start), Date.parse(to)) };
  });
  const isWeek = days.length <= 7;
  const isHatched = ({ unobservedMs }: { unobservedMs: number }): boolean => unobservedMs >= MINUTE;
  return (
    <div className="grid grid-cols-1 gap-2">
      <ol
        aria-label="Days"
        className={clsx('grid auto-cols-fr grid-flow-col', isWeek ? 'gap-1.5' : 'gap-0.5 sm:gap-1')}
      >
        {slots.map((day, index) => {
          const { start, to, value, down_ms } = day;
          const figure = start > review.as_of ? 'Still to come' : formatAvailability(value);
          const text = [
            `${dayName(start, tz)}: ${figure}`,
            down_ms > 0 && `${formatLost(down_ms)} lost`,
            isHatched(day) && `not observed for ${formatDuration(day.unobservedMs)}`,
          ]
            .filter(Boolean)
            .join(', ');
          const bar = (
            <span className="relative block h-10">
              <Bar value={value} target={totals.target} />
              {isHatched(day) && (
                <span className="absolute inset-x-0 top-0 h-2.5" style={{ background: UNOBSERVED.color }} />
              )}
            </span>
          );
          return (
            <li key={start} title={text} className="min-w-0">
              {down_ms > 0 ? (
                <EnvLink
                  href="/downtime"
                  params={{ ...filter, tz, from: start, to }}
                  aria-label={text}
                  className="block hover:opacity-80"
                >
                  {bar}
                </EnvLink>
              ) : (
                <span role="img" aria-label={text} className="block">
                  {bar}
                </span>
              )}
              <p aria-hidden className="mt-1 grid justify-center whitespace-nowrap text-center text-xs tabular-nums">
                <span className={clsx('text-muted', !isWeek && index % 7 > 0 && 'max-md:invisible')}>
                  {formatTime(start, tz, isWeek ? 'ccc d' : 'd')}
                </span>
                {isWeek && <span className="max-sm:text-[0.625rem]">{value === null ? '–' : figure}</span>}
              </p>
            </li>
          );
        })}
      </ol>
      <div className="flex flex-wrap gap-x-3 gap-y-1 text-muted text-xs">
        <Legend items={[...gradesFor(totals.target), ...(slots.some(isHatched) ? [UNOBSERVED] : [])]} />
        <p>An empty day has no data.</p>
      </div>
    </div>
  );
}

export function RowStrip({ row: { days, target }, review }: { row: ReviewRow; review: Review }): ReactNode {
  const slots = review.days.map(({ start }, index) => {
    const value = days[index]?.value ?? null;
    return { start, value, text: `${dayName(start, review.tz)}: ${formatAvailability(value)}` };
  });
  const [worst] = slots.filter(({ value }) => value !== null).sort((a, b) => (a.value ?? 1) - (b.value ?? 1));
  return (
    <div
      role="img"
      aria-label={worst ? `Worst day: ${worst.text}` : 'No data'}
      className="grid h-5 min-w-32 auto-cols-fr grid-flow-col gap-0.5"
    >
      {slots.map(({ start, value, text }) => (
        <span key={start} title={text}>
          <Bar value={value} target={target} />
        </span>
      ))}
    </div>
  );
}
