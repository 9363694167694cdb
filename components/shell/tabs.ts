import type { Params } from '@/components/data/url';

export interface Page {
  name: string;
  href: string;
  /** The pages about one of its rows. */
  details?: string[];
  /** The filters that it shares with other pages, by their names in the URL. */
  filters?: string[];
}

export interface Tab {
  name: string;
  /** The tab opens the first. */
  pages: [Page, ...Page[]];
}

const TIME = ['range', 'from', 'to', 'tz'];
const SERVICE = ['service', 'no_service'];
const GROUP = ['group', 'no_group', 'owner'];
const VIEW = [...TIME, 'workspace_id', 'release'];

export const TABS: Tab[] = [
  {
    name: 'Fleet',
    pages: [
      { name: 'Agents', href: '/', details: ['/agent'], filters: ['workspace_id', 'release', ...SERVICE] },
      { name: 'Groups', href: '/groups', details: ['/group', '/groups/edit'] },
      { name: 'Connect', href: '/connect' },
    ],
  },
  {
    name: 'Incidents',
    pages: [
      { name: 'Incidents', href: '/incidents', details: ['/incident'] },
      { name: 'Needs a person', href: '/needs', details: ['/operation'], filters: ['workspace_id'] },
      { name: 'Mutes', href: '/mutes' },
    ],
  },
  {
    name: 'Health',
    pages: [
      { name: 'Workspaces', href: '/workspaces', details: ['/workspace'], filters: VIEW },
      { name: 'Failures', href: '/failures', details: ['/failure'], filters: VIEW },
      { name: 'Outages', href: '/outages', filters: [...VIEW, ...SERVICE, ...GROUP] },
    ],
  },
  {
    name: 'Review',
    pages: [
      { name: 'Review', href: '/review', details: ['/downtime', '/review/incidents'], filters: ['tz', 'workspace_id'] },
      { name: 'Recovery', href: '/recovery', filters: [...VIEW, ...GROUP] },
      { name: 'Releases', href: '/releases', filters: [...TIME, 'workspace_id', ...SERVICE, ...GROUP] },
    ],
  },
  { name: 'Events', pages: [{ name: 'Events', href: '/events', filters: [...VIEW, ...SERVICE] }] },
  {
    name: 'Settings',
    pages: [
      { name: 'Keys', href: '/settings' },
      { name: 'Channels', href: '/settings/channels' },
      { name: 'Alerts', href: '/settings/alerts' },
      { name: 'Reporting', href: '/settings/reporting' },
      { name: 'Team', href: '/settings/team' },
      { name: 'Audit log', href: '/settings/audit' },
    ],
  },
];

/** The page that is at this path, or that lists what is there. */
export const pageAt = (path: string): Page | undefined =>
  TABS.flatMap(({ pages }) => pages).find(({ href, details }) => href === path || details?.includes(path));

/** What a link to `page` keeps of the address on show. On a page about one thing, the rest names that thing. */
export function carriedTo(page: Page, path: string, search: Pick<URLSearchParams, 'get'>): Params {
  const offered = pageAt(path)?.href === path ? page.filters : page.filters?.filter((name) => TIME.includes(name));
  return Object.fromEntries(offered?.map((name) => [name, search.get(name)]) ?? []);
}
