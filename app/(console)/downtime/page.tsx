import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { DowntimePage } from '@/components/features/review/downtime-page';

export const metadata: Metadata = { title: 'Down time' };

export default function Page(): ReactNode {
  return <DowntimePage />;
}
