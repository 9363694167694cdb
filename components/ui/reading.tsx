import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Card } from './card';
import { Failed, Loading } from './states';

interface ReadingProps<Data> {
  query: { data: Data | undefined; error: Error | null; isPlaceholderData: boolean; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Sections drawn from one read. They turn grey while they show the reply to an earlier filter. */
export function Reading<Data>({
  query: { data, error, isPlaceholderData, refetch },
  children,
}: ReadingProps<Data>): ReactNode {
  if (data === undefined)
    return <Card>{error ? <Failed error={error} onRetry={refetch} /> : <Loading rows={6} />}</Card>;
  return (
    <div
      aria-busy={isPlaceholderData}
      className={clsx('grid grid-cols-1 gap-4 empty:hidden', isPlaceholderData && 'pointer-events-none grayscale')}
    >
      {children(data)}
    </div>
  );
}
