import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ReviewedIncidentsPage } from '@/components/features/review/reviewed-incidents-page';

export const metadata: Metadata = { title: 'Incidents and pages' };

export default function Page(): ReactNode {
  return <ReviewedIncidentsPage />;
}
