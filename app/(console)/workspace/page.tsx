import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { WorkspacePage } from '@/components/workspaces/workspace-page';
import type { PageProps } from '@/lib/auth/paths';

export async function generateMetadata({ searchParams }: PageProps): Promise<Metadata> {
  return { title: String((await searchParams).workspace_id || 'Workspace') };
}

export default function Page(): ReactNode {
  return <WorkspacePage />;
}
