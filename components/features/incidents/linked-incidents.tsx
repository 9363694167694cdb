import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { Section } from '@/components/ui/card';
import type { IncidentDetail } from '@/lib/alerting/incidents/replies';

export function LinkedIncidents({ linked }: Pick<IncidentDetail, 'linked'>): ReactNode {
  return (
    <Section flush title="Began at the same time">
      <ul className="divide-y">
        {linked.map(({ id, title, owner, status }) => (
          <li key={id} className="wrap-anywhere px-4 py-2">
            <EnvLink href="/incident" params={{ id }} className="link">
              {title}
            </EnvLink>
            <p className="text-muted text-xs">
              Incident {id} · {owner && `owner ${owner} · `}
              {status}
            </p>
          </li>
        ))}
      </ul>
    </Section>
  );
}
