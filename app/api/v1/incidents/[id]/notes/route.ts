import { incident } from '@/lib/alerting/incidents/replies';
import { addNote, noteRequest } from '@/lib/alerting/incidents/respond';
import { serial } from '@/lib/core/api/queries';
import { route } from '@/lib/web/route';

export const POST = route(
  {
    summary: 'Add a note to an incident',
    right: 'respond',
    workload: 'paging',
    id: serial,
    body: noteRequest,
    reply: incident,
    status: 201,
  },
  ({ db, env, id, body, caller, now }) => addNote(db, { env, id, by: caller.name, now }, body.text),
);
