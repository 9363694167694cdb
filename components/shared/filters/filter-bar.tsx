'use client';

import { type ReactNode, useMemo } from 'react';
import { Button } from '@/components/ui/button';
import { FacetPicker } from './facet-picker';
import { Picker } from './picker';
import { rangeParams } from './range';
import { RangePicker } from './range-picker';
import type { View } from './use-view';

interface FilterBarProps {
  view: View;
  /** The filter that says what the page is about, which is never cleared with the rest. */
  subject?: string;
  /** For a page whose rows have no release. */
  hidesRelease?: boolean;
  children?: ReactNode;
}

export function ZonePicker({ view: { zone, carried, set } }: { view: View }): ReactNode {
  const zones = useMemo(() => [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])], []);
  return (
    <Picker
      label="Time zone"
      none={carried.tz ? 'My time zone' : zone}
      value={carried.tz ? String(carried.tz) : null}
      options={zones}
      onChange={(tz) => set({ tz })}
    />
  );
}

/** Range, zone, workspace and release, then the page's own controls. */
export function FilterBar({ view, subject, hidesRelease, children }: FilterBarProps): ReactNode {
  const { range, zone, filters, set } = view;
  const inUse = Object.entries(filters).filter(([name, value]) => value !== null && name !== subject);
  return (
    <search aria-label="Filters" className="grid grid-cols-2 gap-2 sm:flex sm:flex-wrap sm:items-center">
      <RangePicker range={range} zone={zone} onChange={(chosen) => set(rangeParams(chosen))} />
      <ZonePicker view={view} />
      <FacetPicker facet="workspaces" value={filters.workspace_id} onChange={(workspace_id) => set({ workspace_id })} />
      {!hidesRelease && (
        <FacetPicker facet="releases" value={filters.release} onChange={(release) => set({ release })} />
      )}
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
