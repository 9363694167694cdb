import { BellOff, CircleCheck, CircleSlash, Eye, type LucideIcon, Siren } from 'lucide-react';
import type { Tone } from '@/components/ui/badge';
import type { Incident } from '@/lib/alerting/incidents/replies';
import type { IncidentKind, Resolution } from '@/lib/alerting/incidents/vocabulary';

export const KIND_WORDS: Record<IncidentKind, { name: string; link: string }> = {
  agents: { name: 'Agents offline', link: 'See the agents' },
  session_opens: { name: 'Session opens', link: 'See the session opens' },
  operations: { name: 'Failed operations', link: 'See the operations' },
  defect: { name: 'Defect', link: 'See the failure' },
  need: { name: 'Needs a person', link: 'See what needs a person' },
  quiet_sender: { name: 'Quiet sender', link: 'See the sender' },
  overload: { name: 'Rollcall overloaded', link: 'See the senders' },
};

const RESOLUTION_NAMES: Record<Resolution, string> = {
  recovered: 'Resolved',
  ended: 'Ended',
  closed: 'Closed',
  rule_changed: 'Rule changed',
};

export function lookOf({ resolution, acknowledged, muted }: Incident): { name: string; tone: Tone; Icon: LucideIcon } {
  if (resolution)
    return {
      name: RESOLUTION_NAMES[resolution],
      tone: 'neutral',
      Icon: resolution === 'recovered' ? CircleCheck : CircleSlash,
    };
  if (muted) return { name: 'Muted', tone: 'neutral', Icon: BellOff };
  if (acknowledged) return { name: 'Acknowledged', tone: 'warn', Icon: Eye };
  return { name: 'Not acknowledged', tone: 'danger', Icon: Siren };
}
