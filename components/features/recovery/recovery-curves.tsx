import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount, plural } from '@/components/data/format';
import type { Params } from '@/components/data/url';
import { endingParams } from '@/components/features/outages/endings';
import { Swatch } from '@/components/shared/charts/legend';
import { FacetPicker } from '@/components/shared/filters/facet-picker';
import { Picker } from '@/components/shared/filters/picker';
import { isMoving, type RangeChoice } from '@/components/shared/filters/range';
import { useFacets } from '@/components/shared/filters/use-facets';
import { useRangeApi } from '@/components/shared/filters/use-range-api';
import type { View } from '@/components/shared/filters/use-view';
import { Section } from '@/components/ui/card';
import { Empty, Loaded } from '@/components/ui/states';
import type { RecoveryCurve } from '@/lib/analysis/recovery/replies';
import { formatDuration } from '@/lib/core/duration';
import { type Range, SECOND } from '@/lib/core/time';
import { CurveChart, type NamedCurve } from './curve-chart';

/** `against` is the release to lay over the first curve. Without one, that is the period before. */
export const CURVE_RULES = { against: null };

const PATH = '/api/v1/recovery/curve';
const OPTIONS = { everyMs: 30 * SECOND, keepPrevious: false };

interface RecoveryCurvesProps {
  view: View<'against'>;
  range: RangeChoice;
  before: Range;
  scope: Params;
  /** What the range is called. */
  unit: string;
  /** For a page that has no filter by release. */
  picksRelease?: boolean;
}

interface Drawn extends NamedCurve {
  curve: RecoveryCurve;
  /** The filters of its outages. */
  params: Params;
}

export function RecoveryCurves({ view, range, before, scope, unit, picksRelease }: RecoveryCurvesProps): ReactNode {
  const { release, against } = view.filters;
  const [own, other] = [release, against ?? release].map((chosen) => ({ ...scope, release: chosen }));
  const first = useRangeApi<RecoveryCurve>(PATH, range, { ...own }, OPTIONS);
  const second = useRangeApi<RecoveryCurve>(
    PATH,
    against ? range : { from: before.from, to: before.to },
    { ...other },
    // The period before a moving range moves with it.
    { ...OPTIONS, keepPrevious: !against && isMoving(range) },
  );
  const releases = useFacets().data?.releases ?? [];
  const curves: Drawn[] | undefined = first.data &&
    second.data && [
      {
        name: release ? `Release ${release}` : against ? 'All releases' : `This ${unit}`,
        color: 'var(--chart-primary)',
        curve: first.data,
        params: { ...own, tz: view.carried.tz },
      },
      {
        name: against ? `Against ${against}` : `The ${unit} before`,
        color: 'var(--chart-warn)',
        dashed: true,
        curve: second.data,
        params: { ...other, tz: view.carried.tz },
      },
    ];
  const refetch = (): unknown => Promise.all([first.refetch(), second.refetch()]);
  return (
    <Section
      title="Recovery curve"
      description="The share of outages that were over after each length of time. Higher and further left is better. An open outage counts for as long as it has lasted."
      actions={
        <>
          {picksRelease && (
            <FacetPicker facet="releases" value={release} onChange={(chosen) => view.set({ release: chosen })} />
          )}
          <span className="text-muted text-xs">against</span>
          <Picker
            label="Release to compare with"
            none={`The ${unit} before`}
            value={against}
            options={releases}
            free
            onChange={(chosen) => view.set({ against: chosen })}
          />
        </>
      }
    >
      <Loaded query={{ data: curves, error: first.error ?? second.error, refetch }} rows={8}>
        {(both) =>
          both.every(({ curve }) => curve.total === 0) ? (
            <Empty title="Not exercised">No outage began, so there is no recovery to measure.</Empty>
          ) : (
            <div className="-mb-2 grid grid-cols-1 gap-3">
              <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
                {both.map((drawn) => (
                  <CurveFigure key={drawn.name} {...drawn} />
                ))}
              </div>
              <CurveChart curves={both.filter(({ curve }) => curve.total > 0)} />
            </div>
          )
        }
      </Loaded>
    </Section>
  );
}

const after = (ms: number | null): string => (ms === null ? 'not reached' : formatDuration(ms));

function CurveFigure({ name, color, curve, params }: Drawn): ReactNode {
  const { from, to, total, open, agents, bursts, median_ms, p90_ms } = curve;
  const rows = { ...params, from, to };
  return (
    <figure aria-label={name} className="grid content-start gap-0.5 tabular-nums">
      <p className="wrap-anywhere flex items-center gap-1.5 text-muted text-xs">
        <Swatch color={color} shape="line" />
        {name}
      </p>
      {total === 0 ? (
        <p className="font-semibold text-lg text-muted tracking-tight">No outages</p>
      ) : (
        <>
          <p>
            Half over: <span className="mr-3 font-semibold text-lg tracking-tight">{after(median_ms)}</span> 9 in 10:{' '}
            <span className="font-semibold text-lg tracking-tight">{after(p90_ms)}</span>
          </p>
          <p className="text-muted text-xs">
            <EnvLink href="/outages" params={rows} className="link text-fg">
              {plural(total, 'outage')}
            </EnvLink>{' '}
            of {plural(agents, 'agent')}, in {plural(bursts, 'burst')}.{' '}
            {open > 0 && (
              <EnvLink href="/outages" params={{ ...rows, ...endingParams('open') }} className="link text-fg">
                {formatCount(open)} still open
              </EnvLink>
            )}
          </p>
        </>
      )}
    </figure>
  );
}
