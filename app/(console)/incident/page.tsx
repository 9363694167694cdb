import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { IncidentPage } from '@/components/incidents/incident-page';
import type { PageProps } from '@/lib/auth/paths';

export async function generateMetadata({ searchParams }: PageProps): Promise<Metadata> {
  return { title: `Incident ${(await searchParams).id ?? ''}`.trim() };
}

export default function Page(): ReactNode {
  return <IncidentPage />;
}
