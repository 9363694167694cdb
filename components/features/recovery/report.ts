import type { Params } from '@/components/data/url';
import type { Frame } from '@/components/shared/charts/slots';
import type { Figures } from '@/lib/analysis/recovery/replies';
import type { Range } from '@/lib/core/time';

/** What each part of the Recovery page draws from. */
export interface Report {
  totals: Figures;
  previous: Figures;
  frame: Frame<Figures>;
  /** A link to the rows behind a figure: in the page's own range, or in `range`. */
  rows(path: '/outages' | '/events', params: Params, range?: Range): string;
}
