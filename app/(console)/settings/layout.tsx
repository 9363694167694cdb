import type { ReactNode } from 'react';
import { PageHeader } from '@/components/ui/page-header';

export default function SettingsLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <PageHeader title="Settings" />
      {children}
    </>
  );
}
