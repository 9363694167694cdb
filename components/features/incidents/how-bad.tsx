import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { Swatch } from '@/components/shared/charts/legend';
import { Section } from '@/components/ui/card';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { PLIGHT_NAMES, PLIGHTS, type Plight } from '@/lib/alerting/incidents/vocabulary';

const COLORS: Record<Plight, string> = {
  gave_up: 'var(--chart-danger)',
  not_retrying: 'color-mix(in srgb, var(--chart-danger) 55%, var(--color-surface))',
  retrying: 'var(--chart-warn)',
  failed: 'color-mix(in srgb, var(--chart-danger) 60%, var(--color-fg))',
  missing: 'color-mix(in srgb, var(--color-silent) 55%, var(--color-surface))',
  stalled: 'color-mix(in srgb, var(--chart-warn) 60%, var(--color-fg))',
  crash_loop: 'color-mix(in srgb, var(--chart-danger) 50%, var(--chart-warn))',
  flapping: 'color-mix(in srgb, var(--chart-warn) 70%, var(--color-surface))',
  intermittent: 'color-mix(in srgb, var(--chart-warn) 45%, var(--color-surface))',
  silent: 'var(--color-silent)',
  unknown: 'var(--chart-unobserved)',
  back: 'var(--chart-ok)',
  gone: 'var(--chart-neutral)',
};

export function HowBad({ incident: { id, summary, plights } }: { incident: Incident }): ReactNode {
  const present = PLIGHTS.filter((plight) => plights[plight] > 0);
  const all = (
    <EnvLink href="/" params={{ incident: id }} className="link text-xs leading-5">
      List affected agents
    </EnvLink>
  );
  return (
    <Section title="How bad is it?" actions={all}>
      <p className="wrap-anywhere font-medium text-[15px] leading-6">{summary}</p>
      <div aria-hidden className="mt-3 flex h-2 gap-0.5 overflow-clip rounded-full">
        {present.map((plight) => (
          <span key={plight} className="min-w-1" style={{ flexGrow: plights[plight], background: COLORS[plight] }} />
        ))}
      </div>
      <ul aria-hidden className="mt-2 flex flex-wrap gap-x-3 gap-y-1 text-muted text-xs">
        {present.map((plight) => (
          <li key={plight} className="flex items-center gap-1.5">
            <Swatch color={COLORS[plight]} />
            {formatCount(plights[plight])} {PLIGHT_NAMES[plight]}
          </li>
        ))}
      </ul>
    </Section>
  );
}
