import { readWriteUp, writeUpQuery } from '@/lib/alerting/review/read-write-up';
import { serial } from '@/lib/core/api/queries';
import { markdownResponse } from '@/lib/core/text/markdown';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Write up an incident in Markdown: impact, timeline, causes, notes and budget spent',
    right: 'read',
    workload: 'heavy',
    id: serial,
    query: writeUpQuery,
    exports: ['text/markdown'],
  },
  async (call) => markdownResponse(await readWriteUp(call, call.id, call.query.tz)),
);
