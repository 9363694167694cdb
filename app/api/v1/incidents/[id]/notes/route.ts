import { serial } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { incident } from '@/lib/incidents/replies';
import { addNote, noteRequest } from '@/lib/incidents/respond';

export const POST = route(
  {
    summary: 'Add a note to an incident',
    right: 'respond',
    id: serial,
    body: noteRequest,
    reply: incident,
    status: 201,
  },
  ({ db, env, id, body, caller, now }) => addNote(db, { env, id, by: caller.name, now }, body.text),
);
