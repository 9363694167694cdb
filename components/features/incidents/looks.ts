import { BellOff, CircleCheck, CircleSlash, Eye, type LucideIcon, Siren } from 'lucide-react';
import type { Tone } from '@/components/ui/badge';
import type { Incident } from '@/lib/alerting/incidents/replies';
import type { Resolution } from '@/lib/alerting/incidents/vocabulary';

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
