import { stringify } from 'csv-stringify/browser/esm/sync';
import type { Frame } from '@/components/shared/charts/slots';
import type { AdjustedRate, Figures, Rate } from '@/lib/analysis/recovery/replies';
import { isoIn } from '@/lib/core/text/csv-times';
import { SECOND } from '@/lib/core/time';

type Cells = Record<string, string | number | null>;

const named = (prefix: string, cells: Cells): Cells =>
  Object.fromEntries(Object.entries(cells).map(([name, value]) => [`${prefix}_${name}`, value]));

const rateCells = ({ k, n, value, low, high }: Rate): Cells => ({ k, n, rate: value, low, high });

const adjustedCells = ({ adjusted: { low, high } }: AdjustedRate): Cells => ({
  adjusted_low: low,
  adjusted_high: high,
});

function figureCells({ outages, session_opens, operations }: Figures): Cells {
  const { rate: outageRate, within, ...endings } = outages;
  const { rate: openRate, by_attempt: _, ...opens } = session_opens;
  const { rate: operationRate, ...outcomes } = operations;
  return {
    ...named('outages', { ...endings, ...rateCells(outageRate) }),
    ...named('within_60s', rateCells(within[60])),
    ...named('within_300s', rateCells(within[300])),
    ...named('within_1800s', rateCells(within[1800])),
    ...named('session_opens', { ...opens, ...rateCells(openRate) }),
    ...named('operations', { ...outcomes, ...rateCells(operationRate) }),
    ...named('outages', {
      bursts: outageRate.bursts,
      no_instance_id: outageRate.no_instance_id,
      ...adjustedCells(outageRate),
    }),
    ...named('within_60s', adjustedCells(within[60])),
    ...named('within_300s', adjustedCells(within[300])),
    ...named('within_1800s', adjustedCells(within[1800])),
  };
}

/** One row a bucket. A rate with no data is an empty cell, never 0. */
export function recoveryCsv({ slots, zone }: Frame<Figures>): string {
  const format = isoIn(zone);
  const rows = slots.map(({ from, to, unobservedMs, row }) => ({
    from: format(from),
    to: format(to),
    unobserved_s: unobservedMs / SECOND,
    ...figureCells(row),
    tz: zone,
  }));
  return stringify(rows, { header: true, record_delimiter: 'windows' });
}
