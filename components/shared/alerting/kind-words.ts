import type { IncidentKind } from '@/lib/alerting/incidents/vocabulary';

export const KIND_WORDS: Record<IncidentKind, { name: string; link: string }> = {
  agents: { name: 'Agents offline', link: 'See the agents' },
  session_opens: { name: 'Session opens', link: 'See the session opens' },
  operations: { name: 'Failed operations', link: 'See the operations' },
  defect: { name: 'Defect', link: 'See the failure' },
  need: { name: 'Needs a person', link: 'See what needs a person' },
  quiet_sender: { name: 'Quiet sender', link: 'See the sender' },
  overload: { name: 'Rollcall overloaded', link: 'See the senders' },
};
