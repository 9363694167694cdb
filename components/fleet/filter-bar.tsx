import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { SearchInput } from '@/components/ui/search-input';
import { Select } from '@/components/ui/select';
import type { Facets } from '@/lib/liveness/replies';
import { FLAGS } from '@/lib/liveness/vocabulary';
import { SECOND } from '@/lib/time';
import { FLAG_WORDS } from './flags';
import { type Filters, isFiltered, type SetFilters } from './use-filters';

type Option = [value: string, name: string];

const FLAG_OPTIONS = FLAGS.map((flag): Option => [flag, FLAG_WORDS[flag].name]);

const named = (values: string[] = []): Option[] => values.map((value) => [value, value]);

export function FilterBar({ filters, setFilters }: { filters: Filters; setFilters: SetFilters }): ReactNode {
  const { data } = useApi<Facets>('/api/v1/facets', {}, { everyMs: 30 * SECOND });
  const selects: [name: keyof Filters, label: string, all: string, options: Option[]][] = [
    ['workspace_id', 'Workspace', 'All workspaces', named(data?.workspaces)],
    ['release', 'Release', 'All releases', named(data?.releases)],
    ['host', 'Host', 'All hosts', named(data?.hosts)],
    ['flag', 'Flag', 'Any flags', FLAG_OPTIONS],
  ];
  return (
    <div className="grid grid-cols-2 gap-2 px-4 py-3 md:flex md:flex-wrap">
      <SearchInput
        label="Search agents"
        value={filters.q}
        onChange={(q) => setFilters({ q })}
        className="col-span-2 md:w-72"
      />
      {/* One row on a phone, which leaves the first screen to the agents. */}
      <div className="col-span-2 -m-1 flex gap-2 overflow-x-auto p-1 [scrollbar-width:none] md:contents">
        {selects.map(([name, label, all, options]) => {
          const value = filters[name];
          const listed = value === '' || options.some(([option]) => option === value);
          return (
            <Select
              key={name}
              aria-label={label}
              value={value}
              onChange={(event) => setFilters({ [name]: event.target.value })}
              className="shrink-0 max-md:max-w-40 md:w-38"
            >
              <option value="">{all}</option>
              {[...options, ...(listed ? [] : named([value]))].map(([option, words]) => (
                <option key={option} value={option}>
                  {words}
                </option>
              ))}
            </Select>
          );
        })}
      </div>
      {filters.incident && (
        <Button onClick={() => setFilters({ incident: '' })} className="col-span-2">
          <span className="sr-only">Remove the filter: </span>
          <span className="max-w-48 truncate">In incident {filters.incident}</span>
          <X aria-hidden />
        </Button>
      )}
      {isFiltered(filters) && (
        <Button variant="ghost" onClick={() => setFilters(null)} className="col-span-2">
          <X aria-hidden />
          Clear filters
        </Button>
      )}
    </div>
  );
}
