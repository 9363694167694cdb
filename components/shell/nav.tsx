import clsx from 'clsx';
import { usePathname, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { useOpenIncidents } from '@/components/features/incidents/use-open-incidents';
import { Badge } from '@/components/ui/badge';
import { ScrollingRow } from './scrolling-row';
import { carriedTo, pageAt, TABS } from './tabs';

function OpenCount(): ReactNode {
  const open = useOpenIncidents().data?.incidents ?? [];
  if (open.length === 0) return null;
  return (
    <Badge tone={open.every(({ acknowledged }) => acknowledged) ? 'warn' : 'danger'} className="relative tabular-nums">
      {formatCount(open.length)}
      <span className="sr-only"> open</span>
    </Badge>
  );
}

/** The tabs, and under them the pages of the current one. Each row scrolls sideways when it does not fit. */
export function Nav(): ReactNode {
  const path = usePathname();
  const search = useSearchParams();
  const here = pageAt(path);
  const current = TABS.find(({ pages }) => here && pages.includes(here));
  return (
    <>
      <nav aria-label="Main" className="gutter">
        <ScrollingRow current={path}>
          {TABS.map((tab) => (
            <EnvLink
              key={tab.name}
              href={tab.pages[0].href}
              params={carriedTo(tab.pages[0], path, search)}
              aria-current={tab === current || undefined}
              className={clsx(
                'px-1.5 font-medium -outline-offset-2 max-sm:grow sm:px-2.5',
                tab !== current && 'text-muted hover:text-fg',
              )}
            >
              <span
                className={clsx(
                  'flex justify-center gap-1 border-b-2 pt-1.5 pb-2 sm:gap-1.5',
                  tab === current ? 'border-fg' : 'border-transparent',
                )}
              >
                {tab.name} {tab.name === 'Incidents' && <OpenCount />}
              </span>
            </EnvLink>
          ))}
        </ScrollingRow>
      </nav>
      {current && current.pages.length > 1 && (
        <nav aria-label={current.name} className="gutter border-t">
          <ScrollingRow current={path}>
            {current.pages.map((page) => (
              <EnvLink
                key={page.href}
                href={page.href}
                params={carriedTo(page, path, search)}
                aria-current={page === here ? 'page' : undefined}
                className="my-1 flex h-7 items-center rounded-md px-1.5 font-medium text-muted -outline-offset-2 hover:text-fg aria-[current]:bg-subtle aria-[current]:text-fg sm:px-2.5"
              >
                {page.name}
              </EnvLink>
            ))}
          </ScrollingRow>
        </nav>
      )}
    </>
  );
}
