'use client';

import type { ReactNode } from 'react';
import { EnvLink, useEnv } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { CoverageWarning } from '@/components/features/channels/coverage';
import { Section } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import { DEFAULT_RULES, type Thresholds } from '@/lib/alerting/rules/replies';
import { RulesForm } from './rules-form';

export function AlertsSection(): ReactNode {
  const env = useEnv();
  const query = useApi<Thresholds>('/api/v1/thresholds');
  return (
    <>
      <CoverageWarning fits={({ kind }) => kind in DEFAULT_RULES} />
      <Section
        flush
        title="Alerts"
        description={
          <>
            What opens an incident in {env}, besides an agent that is running but offline, or silent.{' '}
            <EnvLink href="/settings/channels" className="underline">
              Channels
            </EnvLink>{' '}
            decide who is notified.
          </>
        }
      >
        <Loaded query={query} rows={5}>
          {(thresholds) => <RulesForm key={env} {...thresholds} />}
        </Loaded>
      </Section>
    </>
  );
}
