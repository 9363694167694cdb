import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ReviewPage } from '@/components/features/review/review-page';

export const metadata: Metadata = { title: 'Review' };

export default function Page(): ReactNode {
  return <ReviewPage />;
}
