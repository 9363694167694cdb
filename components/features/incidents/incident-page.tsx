'use client';

import { ArrowRight, SearchX } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { EnvLink, useEnv } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { KIND_WORDS } from '@/components/shared/alerting/kind-words';
import { StatusHeading } from '@/components/shared/status/status-heading';
import { buttonClass } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded } from '@/components/ui/states';
import type { Incident, IncidentDetail } from '@/lib/alerting/incidents/replies';
import { describeResolution } from '@/lib/alerting/incidents/wording';
import { BeforeARestart } from './before-a-restart';
import { Factors } from './factors';
import { Healing } from './healing';
import { HowBad } from './how-bad';
import { IncidentActions } from './incident-actions';
import { IncidentLog } from './incident-log';
import { IncidentNotifications } from './incident-notifications';
import { IncidentFacts } from './incident-row';
import { IsItReal } from './is-it-real';
import { LinkedIncidents } from './linked-incidents';
import { lookOf } from './looks';
import { NeedAPerson } from './need-a-person';
import { Reasons } from './reasons';
import { Stragglers } from './stragglers';
import { UncoveredBadge } from './uncovered';
import { WriteUp } from './write-up';

/** In the order in which someone who was just woken asks. Two of them are about now, and go once it is resolved. */
function Questions({ detail }: { detail: IncidentDetail }): ReactNode {
  const { incident } = detail;
  const isOpen = incident.status === 'open';
  return (
    <>
      <HowBad incident={incident} />
      {isOpen && <IsItReal detail={detail} />}
      <Factors incident={incident} />
      <Reasons detail={detail} />
      <Healing incident={incident} />
      {isOpen && <NeedAPerson detail={detail} />}
      {isOpen && <BeforeARestart incident={incident} />}
    </>
  );
}

function AlertSummary({ incident: { summary, path, kind } }: { incident: Incident }): ReactNode {
  return (
    <Section title="What happened?">
      <p className="wrap-anywhere text-[15px] leading-6">{summary}</p>
      {path && (
        <EnvLink href={path} className={`${buttonClass()} mt-3`}>
          {KIND_WORDS[kind].link}
          <ArrowRight aria-hidden />
        </EnvLink>
      )}
    </Section>
  );
}

function IncidentView({ detail }: { detail: IncidentDetail }): ReactNode {
  const { incident } = detail;
  const { tone, Icon } = lookOf(incident);
  const ending = describeResolution(incident);
  return (
    <>
      <StatusHeading tone={tone} Icon={Icon} title={incident.title}>
        <IncidentFacts incident={incident} /> <UncoveredBadge incident={incident} />
        {ending && <span className="block">{ending}</span>}
      </StatusHeading>
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem] lg:grid-rows-[auto_1fr]">
        <IncidentActions incident={incident} className="lg:col-start-2" />
        <div className="grid grid-cols-1 gap-4 lg:col-start-1 lg:row-span-2 lg:row-start-1">
          {incident.kind === 'agents' && !incident.path ? (
            <Questions detail={detail} />
          ) : (
            <AlertSummary incident={incident} />
          )}
        </div>
        <div className="grid grid-cols-1 gap-4">
          {incident.status === 'resolved' && <WriteUp id={incident.id} />}
          {incident.stragglers.length > 0 && <Stragglers incident={incident} />}
          {detail.linked.length > 0 && <LinkedIncidents linked={detail.linked} />}
          <IncidentNotifications incident={incident} />
          <IncidentLog detail={detail} />
        </div>
      </div>
    </>
  );
}

export function IncidentPage(): ReactNode {
  const env = useEnv();
  const id = useSearchParams().get('id') ?? '';
  const isId = /^\d+$/.test(id);
  const query = useApi<IncidentDetail>(`/api/v1/incidents/${id}`, {}, { keepPrevious: false, enabled: isId });
  if (query.data) return <IncidentView key={id} detail={query.data} />;
  const back = (
    <EnvLink href="/incidents" className={buttonClass()}>
      Go to the incidents
    </EnvLink>
  );
  return (
    <>
      <PageHeader title={isId ? `Incident ${id}` : 'Incident'} />
      <Card>
        {!isId || query.error?.status === 404 || query.error?.status === 400 ? (
          <Empty title={`No such incident in ${env}`} icon={SearchX} action={back}>
            The link may be incomplete, or for another environment.
          </Empty>
        ) : (
          <Loaded query={query} rows={8}>
            {() => null}
          </Loaded>
        )}
      </Card>
    </>
  );
}
