import { route } from '@/lib/api/route';
import { need } from '@/lib/needs/replies';
import { operationFinding, settleOperation } from '@/lib/needs/settle';

export const POST = route(
  {
    summary: "Record whether an operation's write was committed",
    right: 'respond',
    body: operationFinding,
    reply: need,
  },
  ({ db, env, body, caller, now }) => settleOperation(db, env, body, { by: caller.name, at: now }),
);
