import { Bug, CloudLightning, Gauge, Hand, UserRoundX } from 'lucide-react';
import type { Look } from '@/components/ui/count-tile';
import type { FailureClass, GroupStatus } from '@/lib/analysis/classify/vocabulary';

export const CLASS_LOOKS: Record<FailureClass, Look & { color: string; meaning: string }> = {
  defect: {
    name: 'Defect',
    tone: 'danger',
    Icon: Bug,
    color: 'var(--chart-danger)',
    meaning: 'An exception that is not a platform error or a refused request. The code needs a fix.',
  },
  overload: {
    name: 'Overload',
    tone: 'warn',
    Icon: Gauge,
    color: 'var(--chart-warn)',
    meaning: 'Cloudflare rejected the request because of overload. Retries make the overload worse.',
  },
  transient: {
    name: 'Transient',
    tone: 'warn',
    Icon: CloudLightning,
    color: 'var(--chart-warn)',
    meaning: 'Temporary Cloudflare error, not a defect. A write that failed this way may still have committed.',
  },
  conflict: {
    name: 'Refused by host',
    tone: 'neutral',
    Icon: Hand,
    color: 'var(--chart-neutral)',
    meaning: 'The host refused the request. This does not affect a workspace’s status.',
  },
  caller: {
    name: 'Caller error',
    tone: 'neutral',
    Icon: UserRoundX,
    color: 'var(--chart-neutral)',
    meaning:
      'The request was invalid, for example a path that does not exist. This does not affect a workspace’s status.',
  },
};

export const STATUS_NAMES: Record<GroupStatus, string> = { open: 'Open', regressed: 'Regressed', resolved: 'Resolved' };
