import { route } from '@/lib/api/route';
import { need } from '@/lib/needs/replies';
import { needFinding, settleNeed } from '@/lib/needs/settle';

export const POST = route(
  { summary: 'Record what a person found about a need', right: 'respond', body: needFinding, reply: need },
  ({ db, env, body, caller, now }) => settleNeed(db, env, body, { by: caller.name, at: now }),
);
