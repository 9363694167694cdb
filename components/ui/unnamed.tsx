import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonClass } from './button';
import { Card } from './card';
import { Empty } from './states';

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
