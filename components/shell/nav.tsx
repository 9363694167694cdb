import clsx from 'clsx';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { ScrollingRow } from './scrolling-row';

const ENTRIES = [
  { name: 'Fleet', href: '/', also: '/agent' },
  { name: 'Incidents', href: '/incidents', also: '/incident' },
  { name: 'Workspaces', href: '/workspaces', also: '/workspace' },
  { name: 'Failures', href: '/failures', also: '/failure' },
  { name: 'Needs a person', href: '/needs', also: '/operation' },
  { name: 'Outages', href: '/outages' },
  { name: 'Recovery', href: '/recovery' },
  { name: 'Releases', href: '/releases' },
  { name: 'Events', href: '/events' },
  { name: 'Connect', href: '/connect' },
  { name: 'Settings', href: '/settings' },
];

/** One row of tabs, which scrolls sideways when they do not fit. */
export function Nav(): ReactNode {
  const section = `/${usePathname().split('/')[1]}`;
  return (
    <nav aria-label="Main" className="gutter">
      <ScrollingRow current={section}>
        {ENTRIES.map(({ name, href, also }) => {
          const current = section === href || section === also;
          return (
            <EnvLink
              key={href}
              href={href}
              aria-current={current ? 'page' : undefined}
              className={clsx('px-1.5 font-medium sm:px-2.5 -outline-offset-2', !current && 'text-muted hover:text-fg')}
            >
              <span className={clsx('block border-b-2 pt-1.5 pb-2.5', current ? 'border-fg' : 'border-transparent')}>
                {name}
              </span>
            </EnvLink>
          );
        })}
      </ScrollingRow>
    </nav>
  );
}
