import { comparisonCsv } from '@/lib/analysis/releases/csv';
import { comparisonMarkdown } from '@/lib/analysis/releases/markdown';
import { comparisonQuery, readComparison } from '@/lib/analysis/releases/read-comparison';
import { comparison } from '@/lib/analysis/releases/replies';
import { route } from '@/lib/web/route';

const MARKDOWN = { 'content-type': 'text/markdown; charset=utf-8', 'cache-control': 'no-store' };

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
    return query.format === 'markdown'
      ? new Response(comparisonMarkdown(reply, query.tz ?? 'UTC'), { headers: MARKDOWN })
      : reply;
  },
);
