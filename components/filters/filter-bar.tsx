'use client';

import { type ReactNode, useMemo } from 'react';
import { useApi } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import type { Facets } from '@/lib/liveness/replies';
import { MINUTE } from '@/lib/time';
import { Picker } from './picker';
import { rangeParams } from './range';
import { RangePicker } from './range-picker';
import type { View } from './use-view';

/** Range, zone, workspace and release, then the page's own controls. */
export function FilterBar({ view, children }: { view: View; children?: ReactNode }): ReactNode {
  const { range, zone, filters, carried, set } = view;
  const facets = useApi<Facets>('/api/v1/facets', undefined, { everyMs: MINUTE }).data;
  const zones = useMemo(() => [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])], []);
  const inUse = Object.entries(filters).filter(([, value]) => value !== null);
  return (
    <search aria-label="Filters" className="grid grid-cols-2 gap-2 sm:flex sm:flex-wrap sm:items-center">
      <RangePicker range={range} zone={zone} onChange={(chosen) => set(rangeParams(chosen))} />
      <Picker
        label="Time zone"
        none={carried.tz ? 'My own zone' : zone}
        value={carried.tz ? String(carried.tz) : null}
        options={zones}
        onChange={(tz) => set({ tz })}
      />
      <Picker
        label="Workspace"
        none="All workspaces"
        free
        value={filters.workspace_id}
        options={facets?.workspaces ?? []}
        onChange={(workspace_id) => set({ workspace_id })}
      />
      <Picker
        label="Release"
        none="All releases"
        free
        value={filters.release}
        options={facets?.releases ?? []}
        onChange={(release) => set({ release })}
      />
      {children}
      {inUse.length > 0 && (
        <Button
          variant="ghost"
          className="justify-self-start"
          onClick={() => set(Object.fromEntries(inUse.map(([name]) => [name, null])))}
        >
          Clear filters
        </Button>
      )}
    </search>
  );
}
