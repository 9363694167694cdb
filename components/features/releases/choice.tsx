import { ArrowLeftRight, CalendarRange } from 'lucide-react';
import type { ReactNode } from 'react';
import { FacetPicker } from '@/components/shared/filters/facet-picker';
import { GroupPickers } from '@/components/shared/filters/group-pickers';
import { rangeParams } from '@/components/shared/filters/range';
import { RangePicker } from '@/components/shared/filters/range-picker';
import { type SERVICE_RULES, serviceParams } from '@/components/shared/filters/service-chip';
import type { View } from '@/components/shared/filters/use-view';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/select';
import type { Comparison, ReleaseList } from '@/lib/analysis/releases/replies';
import type { Side } from '@/lib/analysis/releases/vocabulary';
import { ReleasePicker } from './release-picker';

interface ChoiceProps {
  view: View<Side | 'group' | 'no_group' | 'owner' | keyof typeof SERVICE_RULES>;
  services: ReleaseList['services'];
  /** The one being compared. */
  service: string | null;
  shown: Comparison | undefined;
  ranged: boolean;
}

const UNNAMED = 'No service named';

export function Choice({
  view: { filters, range, zone, set },
  services,
  service,
  shown,
  ranged,
}: ChoiceProps): ReactNode {
  const pair = { a: filters.a ?? shown?.a.release ?? null, b: filters.b ?? shown?.b.release ?? null };
  const pinned = services.length > 1 ? serviceParams(service) : {};
  const swap = (): void => set({ ...pinned, a: pair.b, b: pair.a });
  const select = (side: Side, label: string): ReactNode => (
    <ReleasePicker
      label={label}
      service={service}
      value={pair[side]}
      // Both go into the URL, so that the link outlasts the next release.
      onChange={(release) =>
        release === pair[side === 'a' ? 'b' : 'a'] ? swap() : set({ ...pinned, ...pair, [side]: release })
      }
    />
  );
  return (
    <search aria-label="What to compare" className="grid grid-cols-2 gap-2 sm:flex sm:flex-wrap sm:items-center">
      {services.length > 1 && (
        <Select
          aria-label="Service"
          value={service ?? ''}
          onChange={({ target: { value } }) => set({ ...serviceParams(value || null), a: null, b: null })}
          className="col-span-2 font-medium sm:max-w-56"
        >
          {services.map((one) => (
            <option key={one.service} value={one.service ?? ''}>
              {one.service ?? UNNAMED}
            </option>
          ))}
        </Select>
      )}
      <div className="col-span-2 flex items-center gap-2 sm:mr-4 [&>[aria-haspopup]]:min-w-0 max-sm:[&>[aria-haspopup]]:flex-1">
        <span className="text-muted">From</span>
        {select('a', 'Baseline')}
        <span className="text-muted">to</span>
        {select('b', 'Release to compare')}
        <Button size="icon" variant="ghost" aria-label="Swap the releases" title="Swap the releases" onClick={swap}>
          <ArrowLeftRight aria-hidden />
        </Button>
      </div>
      <FacetPicker facet="workspaces" value={filters.workspace_id} onChange={(workspace_id) => set({ workspace_id })} />
      <GroupPickers filters={filters} set={set} />
      {ranged ? (
        <>
          <RangePicker
            range={range}
            zone={zone}
            onChange={(chosen) => set({ ...rangeParams(chosen), ...('preset' in chosen && { range: chosen.preset }) })}
          />
          <Button variant="ghost" onClick={() => set({ range: null, from: null, to: null })}>
            Use all history
          </Button>
        </>
      ) : (
        <Button onClick={() => set({ range: '7d' })}>
          <CalendarRange aria-hidden />
          Narrow the range
        </Button>
      )}
    </search>
  );
}
