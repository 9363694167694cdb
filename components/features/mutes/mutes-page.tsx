'use client';

import type { ReactNode } from 'react';
import { Section } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { Loaded } from '@/components/ui/states';
import { MuteButton } from './mute-button';
import { MuteRow } from './mute-row';
import { RepeatingMutes } from './repeating-mutes';
import { useMutes } from './use-mutes';

const PARTS = [
  { status: 'active', title: 'Active', none: 'Nothing is muted.' },
  { status: 'planned', title: 'Scheduled', none: 'No mutes are scheduled.' },
];

export function MutesPage(): ReactNode {
  const query = useMutes();
  return (
    <>
      <PageHeader
        title="Mutes"
        description="A mute stops notifications until a set time, or in a weekly window. States, outages and incidents are still recorded."
        actions={<MuteButton variant="primary" label="New mute" suggestion={{ target: 'workspace' }} />}
      />
      {PARTS.map(({ status, title, none }) => (
        <Section key={status} flush title={title}>
          <Loaded query={query} rows={2}>
            {({ mutes }) => {
              const own = mutes.filter((mute) => mute.status === status);
              return (
                <ul className="divide-y">
                  {own.map((mute) => (
                    <MuteRow key={mute.id} mute={mute} />
                  ))}
                  {own.length === 0 && <li className="px-4 py-3 text-muted">{none}</li>}
                </ul>
              );
            }}
          </Loaded>
        </Section>
      ))}
      <RepeatingMutes />
    </>
  );
}
