import { CircleCheck, CircleDashed, CircleHelp, type LucideIcon, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '@/components/ui/badge';
import type { Headline } from './headline';
import { StatusHeading } from './status-heading';

const LOOKS: Record<Headline['level'], { tone: Tone; Icon: LucideIcon }> = {
  ok: { tone: 'ok', Icon: CircleCheck },
  warn: { tone: 'warn', Icon: TriangleAlert },
  danger: { tone: 'danger', Icon: OctagonAlert },
  stale: { tone: 'neutral', Icon: CircleHelp },
  plain: { tone: 'neutral', Icon: CircleDashed },
};

export function FleetHeadline({ headline, filtered }: { headline: Headline | null; filtered: boolean }): ReactNode {
  return (
    <StatusHeading {...LOOKS[headline?.level ?? 'plain']} title={headline?.sentence ?? 'Fleet'}>
      {headline?.detail ?? 'Calling the roll…'}
      {headline && filtered && ' This is the whole fleet; the filters apply below.'}
    </StatusHeading>
  );
}
