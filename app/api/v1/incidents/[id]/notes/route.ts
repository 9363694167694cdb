import { parseId } from '@/lib/api/parse';
import { route } from '@/lib/api/route';
import { incident } from '@/lib/incidents/replies';
import { addNote, noteRequest } from '@/lib/incidents/respond';

export const POST = route(
  { right: 'respond', body: noteRequest, reply: incident, status: 201 },
  ({ db, env, params, body, caller, now }) =>
    addNote(db, { env, id: parseId(params), by: caller.name, now }, body.text),
);
