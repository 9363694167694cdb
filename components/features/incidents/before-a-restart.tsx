import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount, plural } from '@/components/data/format';
import { Section } from '@/components/ui/card';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { Answer } from './answer';

const ANCHOR = 'before-a-restart';

/** Messages link here, and the browser looks for the anchor before the incident has loaded. */
function showIfLinked(element: HTMLElement | null): void {
  if (element && location.hash === `#${ANCHOR}`) element.scrollIntoView();
}

export function BeforeARestart({ incident: { unsettled } }: { incident: Incident }): ReactNode {
  const { count, agents } = unsettled;
  const verdict =
    count === 0
      ? {
          lead: 'None known.',
          detail: 'Rollcall has seen no unknown commit from these agents. It sees only what they report.',
        }
      : {
          lead: `${plural(count, 'agent')} ${count === 1 ? 'holds' : 'hold'} an unknown commit.`,
          tone: 'warn' as const,
          detail: 'A restart may repeat a write, so check first.',
        };
  return (
    <div id={ANCHOR} ref={showIfLinked} className="scroll-mt-28">
      <Section title="Before a restart">
        <Answer {...verdict} />
        {count > 0 && (
          <ul className="wrap-anywhere mt-2 grid gap-1">
            {agents.map(({ workspace_id, agent_id, operations, path }) => (
              <li key={path}>
                <EnvLink href={path} className="link">
                  {agent_id}
                </EnvLink>{' '}
                <span className="text-muted">
                  in {workspace_id}: {plural(operations, 'operation')}
                </span>
              </li>
            ))}
            {count > agents.length && (
              <li>
                <EnvLink href="/needs" className="link">
                  {formatCount(count - agents.length)} more
                </EnvLink>
              </li>
            )}
          </ul>
        )}
      </Section>
    </div>
  );
}
