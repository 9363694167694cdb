import { formatCount } from '@/lib/core/text/count';
import { byPosition, type FileCounts } from './file-counts';

const COUNTS = ['accepted', 'duplicates', 'ignored', 'rejected'] as const;
/** Over all files. */
const MAX_LISTED = 200;

/** Spells out what a terminal would act on: escapes, line ends and changes of direction. */
export const printable = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (mark) => `\\u${mark.codePointAt(0)?.toString(16).padStart(4, '0')}`);

export function formatCounts(perFile: FileCounts[]): string {
  return COUNTS.map((name) => {
    const total = perFile.reduce((sum, counts) => sum + counts[name], 0);
    return `${formatCount(total)} ${name === 'duplicates' ? 'duplicate' : name}`;
  }).join(', ');
}

/** The closing lines: rejections as `file:line`, which editors can open, then the totals. */
export function summary(perFile: FileCounts[]): string[] {
  const lines: string[] = [];
  let room = MAX_LISTED;
  for (const counts of perFile) {
    const listed = [...counts.rejections.values()].flatMap(({ first }) => first).sort(byPosition);
    listed.splice(room);
    room -= listed.length;
    const warned = counts.warnings.first.slice(0, room).map((warning) => ({ ...warning, code: 'warning' }));
    room -= warned.length;
    for (const { line, place, code, message } of [...listed, ...warned]) {
      lines.push(`${counts.name}:${line}${place > 1 ? ` (value ${place})` : ''}: ${code}: ${message}`);
    }
    const unlisted = counts.warnings.count - warned.length;
    if (unlisted > 0) lines.push(`${counts.name}: ${formatCount(unlisted)} more warnings`);
    for (const [code, { count }] of counts.rejections) {
      const more = count - listed.filter((rejected) => rejected.code === code).length;
      if (more > 0) lines.push(`${counts.name}: ${formatCount(more)} more rejected as ${code}`);
    }
    if (counts.truncated > 0) {
      lines.push(`${counts.name}: invocations whose logs Cloudflare truncated: ${formatCount(counts.truncated)}`);
    }
    if (counts.empty) lines.push(`${counts.name}: the file contains no events`);
    if (perFile.length > 1) lines.push(`${counts.name}: ${formatCounts([counts])}`);
  }
  return [...lines, formatCounts(perFile)];
}
