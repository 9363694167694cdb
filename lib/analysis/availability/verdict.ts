import { sum } from '@/lib/core/collections';
import { formatCount } from '@/lib/core/text/count';
import { MINUTE } from '@/lib/core/time';
import type { Review } from './replies';

const NAMED = 5;
/** With more of the period unobserved than this, no target counts as met. */
const MOST_UNOBSERVED = 0.1;

export interface Verdict {
  tone: 'ok' | 'danger' | 'neutral';
  text: string;
}

type Judged = Pick<Review, 'targets' | 'totals' | 'as_of' | 'from' | 'to' | 'unobserved' | 'catching_up'>;

export const unobservedMs = ({ unobserved }: Pick<Review, 'unobserved'>): number =>
  sum(unobserved, ({ from, to }) => Date.parse(to) - Date.parse(from));

/** Why a figure above its target does not show that the target was met. */
export function doubtOf(review: Judged): string | undefined {
  const { as_of, from, to } = review;
  if (review.catching_up) return 'The target cannot be judged until history has caught up';
  const elapsed = Math.min(Date.parse(as_of), Date.parse(to)) - Date.parse(from);
  return unobservedMs(review) > MOST_UNOBSERVED * elapsed ? 'Too little was observed to judge the target' : undefined;
}

/** Whether the targets were met. Down time that was seen is a miss, but "met" needs evidence. */
export function verdictOf(review: Judged): Verdict {
  const { targets, totals, as_of, to } = review;
  const { met, missed, no_data } = targets;
  const all = met + missed.length + no_data;
  const soFar = as_of < to ? ' so far' : '';
  const ofGroups = (count: number): string =>
    `${formatCount(count)} of ${formatCount(all)} ${all === 1 ? 'group' : 'groups'}`;
  const neutral = (text: string): Verdict => ({ tone: 'neutral', text });
  if (all === 0) return neutral('No target is set');
  if (no_data === all) return neutral('No data to judge the target by');
  if (missed.length > 0) {
    if (totals.target !== null) return { tone: 'danger', text: `Below the target of ${totals.target}%${soFar}` };
    const more = missed.length > NAMED ? `, and ${formatCount(missed.length - NAMED)} more` : '';
    const names = missed.slice(0, NAMED).join(', ') + more;
    return { tone: 'danger', text: `${ofGroups(missed.length)} below target${soFar}: ${names}` };
  }
  const doubt = doubtOf(review);
  if (doubt) return neutral(doubt);
  const limits = soFar + (unobservedMs(review) >= MINUTE ? ', in the time observed' : '');
  if (totals.target !== null) return { tone: 'ok', text: `Met the target of ${totals.target}%${limits}` };
  const text = `${ofGroups(met)} on target${limits}`;
  return no_data > 0 ? neutral(`${text}; ${formatCount(no_data)} with no data`) : { tone: 'ok', text };
}
