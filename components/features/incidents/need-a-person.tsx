import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { EnvLink, useHref } from '@/components/data/env';
import { formatCount, plural } from '@/components/data/format';
import { useZone } from '@/components/data/preferences';
import { keyOf } from '@/components/shared/status/agent-ref';
import { Button, buttonClass } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { StateBadge } from '@/components/ui/state-badge';
import { Loaded } from '@/components/ui/states';
import { NEXT_STEPS } from '@/lib/agents/liveness/advice';
import type { Agent } from '@/lib/agents/liveness/replies';
import type { IncidentDetail } from '@/lib/alerting/incidents/replies';
import { sum } from '@/lib/core/collections';
import { AgentLine } from './agent-line';
import { Answer } from './answer';
import { MOST_LISTED, TO_RESTART, useStranded } from './use-stranded';

const SHOWN = 5;
const ACTION = 'mt-1 grid sm:justify-start';

/** In the words of the agents' own pages. */
function NextSteps({ detail: { incident, next_steps } }: { detail: IncidentDetail }): ReactNode {
  return (
    <ul aria-label="Next steps" className="grid gap-2 empty:hidden">
      {next_steps.map(({ next_step, count }) => (
        <li key={next_step}>
          <p>
            <EnvLink href="/" params={{ incident: incident.id, next_step }} className="link font-medium">
              {plural(count, 'agent')}
            </EnvLink>
            : {NEXT_STEPS[next_step].action}
          </p>
          <p className="text-muted text-xs">{NEXT_STEPS[next_step].title}.</p>
        </li>
      ))}
    </ul>
  );
}

function List({ agents }: { agents: Agent[] }): ReactNode {
  const [all, setAll] = useState(false);
  return (
    <div className="-mx-4 mt-1 -mb-4 border-t">
      <ul className="divide-y">
        {agents.slice(0, all ? undefined : SHOWN).map((agent) => (
          <AgentLine key={keyOf(agent)} agent={agent}>
            <StateBadge state={agent.state} />
          </AgentLine>
        ))}
      </ul>
      {agents.length > SHOWN && (
        <div className="border-t px-4 py-2">
          <Button size="sm" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? 'Show fewer' : `Show all ${formatCount(agents.length)}`}
          </Button>
        </div>
      )}
    </div>
  );
}

function ToRestart({ incident }: { incident: number }): ReactNode {
  return (
    <Loaded query={useStranded(incident)}>
      {({ agents, csv }) =>
        agents.length > 0 && (
          <>
            <div className={ACTION}>
              <CopyButton size="lg" text={csv} label={`Copy ${plural(agents.length, 'agent')} to restart`} />
            </div>
            <List agents={agents} />
          </>
        )
      }
    </Loaded>
  );
}

/** For more agents than a page can read at each refresh. */
function ExportLink({ incident, count }: { incident: number; count: number }): ReactNode {
  const csv = useHref()('/api/v1/agents/export', { incident, next_step: TO_RESTART, tz: useZone() });
  return (
    <div className={ACTION}>
      <a href={csv} download className={buttonClass({ size: 'lg' })}>
        <Download aria-hidden /> Export {plural(count, 'agent')} to restart
      </a>
    </div>
  );
}

export function NeedAPerson({ detail }: { detail: IncidentDetail }): ReactNode {
  const toRestart = sum(detail.next_steps, ({ next_step, count }) =>
    NEXT_STEPS[next_step].restart === 'yes' ? count : 0,
  );
  return (
    <Section title="Which agents need action?" className="overflow-clip">
      <div className="grid grid-cols-1 gap-2">
        {toRestart > 0 ? (
          <Answer
            lead={`${plural(toRestart, 'agent needs', 'agents need')} a restart`}
            tone="danger"
            detail="once the cause is fixed."
          />
        ) : (
          <Answer lead="No agent" detail="is known to need a restart." />
        )}
        <NextSteps detail={detail} />
        {toRestart > MOST_LISTED ? (
          <ExportLink incident={detail.incident.id} count={toRestart} />
        ) : (
          toRestart > 0 && <ToRestart incident={detail.incident.id} />
        )}
      </div>
    </Section>
  );
}
