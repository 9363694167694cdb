import { route } from '@/lib/api/route';
import { comparisonCsv } from '@/lib/releases/csv';
import { comparisonMarkdown } from '@/lib/releases/markdown';
import { comparisonQuery, readComparison } from '@/lib/releases/read-comparison';
import { comparison } from '@/lib/releases/replies';

const MARKDOWN = { 'content-type': 'text/markdown; charset=utf-8', 'cache-control': 'no-store' };

export const GET = route(
  {
    summary: 'Compare two releases; by default the latest (b) with the one before (a)',
    right: 'read',
    query: comparisonQuery,
    reply: comparison,
    exports: ['text/csv', 'text/markdown'],
  },
  async ({ db, env, query, now }) => {
    const reply = await readComparison(db, env, query, now);
    if (query.format === 'csv') return comparisonCsv(reply);
    return query.format === 'markdown' ? new Response(comparisonMarkdown(reply), { headers: MARKDOWN }) : reply;
  },
);
