import clsx from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';

const HINT = 'pointer-events-none absolute inset-y-0 flex w-10 items-center from-45% from-surface pb-1 text-muted';

/** Scrolls sideways, shows on which side there is more, and centres the current link whenever `current` changes. */
export function ScrollingRow({ current, children }: { current: string; children: ReactNode }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const [before, setBefore] = useState(false);
  const [after, setAfter] = useState(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `current` moves the link that is looked up
  useEffect(() => {
    const row = ref.current;
    if (!row) return;
    const look = (): void => {
      setBefore(row.scrollLeft > 1);
      setAfter(row.scrollLeft + row.clientWidth < row.scrollWidth - 1);
    };
    // Not scrollIntoView, which would move the page too, and the place where Tab starts.
    const observer = new ResizeObserver(() => {
      const link = row.querySelector<HTMLElement>('[aria-current]');
      if (link) row.scrollLeft = link.offsetLeft - (row.clientWidth - link.offsetWidth) / 2;
      look();
    });
    observer.observe(row);
    row.addEventListener('scroll', look);
    return () => {
      observer.disconnect();
      row.removeEventListener('scroll', look);
    };
  }, [current]);
  return (
    <div className="relative -mx-1.5 sm:-mx-2.5">
      <div
        ref={ref}
        className="-mb-px flex scroll-px-10 overflow-x-auto whitespace-nowrap [scrollbar-width:none] sm:gap-1"
      >
        {children}
      </div>
      {before && (
        <span aria-hidden className={clsx(HINT, 'left-0 mb-px bg-linear-to-r')}>
          <ChevronLeft className="size-4" />
        </span>
      )}
      {after && (
        <span aria-hidden className={clsx(HINT, 'right-0 mb-px justify-end bg-linear-to-l')}>
          <ChevronRight className="size-4" />
        </span>
      )}
    </div>
  );
}
