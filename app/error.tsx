'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Empty } from '@/components/ui/states';

export default function ErrorPage(): ReactNode {
  const reload = <Button onClick={() => location.reload()}>Reload</Button>;
  return (
    <main className="pt-[20vh]">
      <h1 className="sr-only">Error</h1>
      <Empty title="Rollcall could not show this page" icon={TriangleAlert} action={reload}>
        The fleet’s status is unknown. If reloading does not help, check the database and the server’s log.
      </Empty>
    </main>
  );
}
