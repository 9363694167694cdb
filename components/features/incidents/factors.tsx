import { type ReactNode, useState } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import type { Factor, Incident } from '@/lib/alerting/incidents/replies';
import { describeFactor } from '@/lib/alerting/incidents/wording';
import { Answer } from './answer';

const SHOWN = 3;
/** Any other dimension is a label. */
const NAMES: Record<string, string> = { workspace_id: 'Workspace', release: 'Release', host: 'Host' };

function Share({ name, k, n, color }: { name: string; k: number; n: number; color: string }): ReactNode {
  return (
    <>
      <span className="text-muted">{name}</span>
      <span aria-hidden className="h-1.5 overflow-clip rounded-full bg-subtle">
        <span className="block h-full" style={{ width: k ? `max(2px, ${(100 * k) / n}%)` : 0, background: color }} />
      </span>
      <span className="text-right tabular-nums">
        {formatCount(k)} of {formatCount(n)}
      </span>
    </>
  );
}

function FactorRow({ factor }: { factor: Factor }): ReactNode {
  const { dimension, value, affected_elsewhere, population_elsewhere } = factor;
  const name = NAMES[dimension];
  const label = `${dimension.replace(/^labels\./, '')}=${value}`;
  return (
    <li className="grid items-center gap-x-4 gap-y-1 sm:grid-cols-[14rem_1fr]">
      <p className="wrap-anywhere font-medium">
        <EnvLink href="/" params={name ? { [dimension]: value } : { label }} className="link">
          {name ? `${name} ${value}` : `Label ${label}`}
        </EnvLink>
      </p>
      <div className="grid grid-cols-[4rem_1fr_6rem] items-center gap-x-2 text-xs">
        <Share name="Here" k={factor.affected} n={factor.population} color="var(--chart-danger)" />
        <Share name="Elsewhere" k={affected_elsewhere} n={population_elsewhere} color="var(--chart-neutral)" />
      </div>
    </li>
  );
}

function whyNone({ size, population, owner }: Incident): string {
  return size >= population
    ? `Every agent${owner ? ` of ${owner}` : ''} is affected, so there are no healthy agents to compare with. Check what they all depend on.`
    : 'No workspace, release, host or label is much more common among the affected agents than in the rest of the fleet.';
}

export function Factors({ incident }: { incident: Incident }): ReactNode {
  const [all, setAll] = useState(false);
  const { factors } = incident;
  const [top] = factors;
  return (
    <Section title="What do they share?">
      {top ? (
        <>
          <p className="wrap-anywhere font-medium text-[15px] leading-6">{describeFactor(top)}.</p>
          {incident.size === 1 && <p className="text-muted">One agent is too few to show a pattern.</p>}
          <ul className="mt-3 grid gap-3">
            {factors.slice(0, all ? undefined : SHOWN).map((factor) => (
              <FactorRow key={JSON.stringify([factor.dimension, factor.value])} factor={factor} />
            ))}
          </ul>
        </>
      ) : (
        <Answer lead="No common factor found." detail={whyNone(incident)} />
      )}
      {factors.length > SHOWN && (
        <Button size="sm" aria-expanded={all} onClick={() => setAll(!all)} className="mt-3">
          {all ? 'Show fewer' : `Show ${factors.length - SHOWN} weaker factors`}
        </Button>
      )}
    </Section>
  );
}
