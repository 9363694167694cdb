import { environment } from '@/lib/api/queries';
import { route } from '@/lib/api/route';
import { keyRequest, planKey } from '@/lib/auth/key-request';
import { createKey, listKeys } from '@/lib/auth/keys';
import { createdKey, keyList } from '@/lib/auth/replies';

export const GET = route({ summary: 'List the keys in use', right: 'admin', reply: keyList }, ({ db, settings }) =>
  listKeys(db, settings),
);

export const POST = route(
  {
    summary: 'Create a key, which is shown only here',
    right: 'admin',
    query: environment,
    body: keyRequest,
    reply: createdKey,
    status: 201,
  },
  ({ db, body, env, now }) => createKey(db, planKey(body, env), now),
);
