import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Segmented } from '@/components/ui/segmented';
import { type Period, periodAt, periodName, shift, UNITS } from '@/lib/analysis/availability/period';

interface PeriodPickerProps {
  period: Period;
  zone: string;
  now: number;
  onChange: (period: Period) => void;
}

export function PeriodPicker({ period, zone, now, onChange }: PeriodPickerProps): ReactNode {
  const recent = UNITS.flatMap((unit) => {
    const current = periodAt(unit, now, zone);
    return [
      { name: `This ${unit}`, period: current },
      { name: `Last ${unit}`, period: shift(current, -1) },
    ];
  }).map((option) => ({ ...option, value: periodName(option.period) }));
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      <div data-repeatable className="flex items-center gap-1">
        <Button size="icon" aria-label={`Previous ${period.unit}`} onClick={() => onChange(shift(period, -1))}>
          <ChevronLeft aria-hidden />
        </Button>
        <p aria-live="polite" className="min-w-40 text-center font-medium tabular-nums">
          {periodName(period)}
        </p>
        <Button
          size="icon"
          aria-label={`Next ${period.unit}`}
          disabled={period.to > now}
          onClick={() => onChange(shift(period, 1))}
        >
          <ChevronRight aria-hidden />
        </Button>
      </div>
      <Segmented
        label="Period"
        options={recent}
        value={periodName(period)}
        onChange={(chosen) => onChange(recent.find(({ value }) => value === chosen)?.period ?? period)}
      />
    </div>
  );
}
