import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/states';

/** In place of a page whose link does not say what to show. */
export function Unnamed({ noun, list }: { noun: string; list: string }): ReactNode {
  const action = (
    <Link href={list} className={buttonClass()}>
      See all {noun}s
    </Link>
  );
  return (
    <Card>
      <Empty title={`No ${noun} is chosen`} action={action} />
    </Card>
  );
}
