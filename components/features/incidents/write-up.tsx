import type { ReactNode } from 'react';
import { useHref } from '@/components/data/env';
import { useZone } from '@/components/data/preferences';
import { readText } from '@/components/data/request';
import { Section } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';

export function WriteUp({ id }: { id: number }): ReactNode {
  const tz = useZone();
  const url = useHref()(`/api/v1/incidents/${id}/write-up`, { tz });
  return (
    <Section
      title="Write-up"
      description={`Impact, timeline, causes, what the agents shared, notes and budget spent. Times are in ${tz}.`}
    >
      <CopyButton label="Copy as Markdown" text={() => readText(url)} />
    </Section>
  );
}
