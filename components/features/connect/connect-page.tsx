'use client';

import { type ReactNode, useState } from 'react';
import { useEnv } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { useApi } from '@/components/data/use-api';
import { Button, buttonClass } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { Loaded } from '@/components/ui/states';
import type { SenderList } from '@/lib/ingest/senders/replies';
import { Assistants } from './assistants';
import { SenderRow } from './sender-row';
import { WaysIn } from './ways-in';

const FIRST_PAGE = 25;
const MOST = 1000;

export function ConnectPage({ publicUrl }: { publicUrl: string }): ReactNode {
  const env = useEnv();
  const [limit, setLimit] = useState(FIRST_PAGE);
  const query = useApi<SenderList>('/api/v1/senders', { limit });
  const { senders = [], total = 0 } = query.data ?? {};
  return (
    <>
      <PageHeader
        title="Connect"
        description="See which senders report to Rollcall, and add new ones."
        actions={
          total > 0 && (
            <a href="#ways-in" className={buttonClass()}>
              Add a sender
            </a>
          )
        }
      />
      {!query.data && (
        <Card>
          <Loaded query={query}>{() => null}</Loaded>
        </Card>
      )}
      {total > 0 && (
        <Section
          title="Senders"
          description="A sender is one service that uses one key. Counts cover the last 24 hours."
          flush
        >
          <ul className="divide-y">
            {senders.map((sender) => (
              <SenderRow key={sender.id} sender={sender} />
            ))}
          </ul>
          {total > senders.length && (
            <div className="flex items-center justify-between border-t px-4 py-2 text-muted text-xs">
              {formatCount(senders.length)} of {formatCount(total)}, problems first
              {limit < MOST && (
                <Button size="sm" onClick={() => setLimit(Math.min(MOST, limit * 4))}>
                  Show more
                </Button>
              )}
            </div>
          )}
        </Section>
      )}
      {/* A key that was made for one environment must not stay on show in another. */}
      <WaysIn key={env} publicUrl={publicUrl} />
      {query.data && total === 0 && (
        <p role="status" className="text-center text-muted">
          Nothing has been sent to {env} yet. A sender appears here with its first event.
        </p>
      )}
      <Assistants publicUrl={publicUrl} />
    </>
  );
}
