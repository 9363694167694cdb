import { comparisonCsv } from '@/lib/analysis/releases/csv';
import { comparisonMarkdown } from '@/lib/analysis/releases/markdown';
import { comparisonQuery, readComparison } from '@/lib/analysis/releases/read-comparison';
import { comparison } from '@/lib/analysis/releases/replies';
import { markdownResponse } from '@/lib/core/text/markdown';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Compare two releases of one service; by default the latest (b) with the one before (a)',
    right: 'read',
    workload: 'history',
    query: comparisonQuery,
    reply: comparison,
    exports: ['text/csv', 'text/markdown'],
  },
  async ({ db, env, query, now }) => {
    const reply = await readComparison(db, env, query, now);
    if (query.format === 'csv') return comparisonCsv(reply, query.tz);
    return query.format === 'markdown' ? markdownResponse(comparisonMarkdown(reply, query.tz ?? 'UTC')) : reply;
  },
);
