import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { useMay } from '@/components/data/use-may';

export function AddChannelLink(): ReactNode {
  if (!useMay('admin')) return null;
  return (
    <EnvLink href="/settings/channels" className="link">
      Add a channel
    </EnvLink>
  );
}
