import { route } from '@/lib/api/route';
import { keyRequest, planKey } from '@/lib/auth/key-request';
import { createKey, listKeys } from '@/lib/auth/keys';
import { createdKey, keyList } from '@/lib/auth/replies';

export const GET = route({ right: 'admin', reply: keyList }, ({ db, settings }) => listKeys(db, settings));

export const POST = route(
  { right: 'admin', body: keyRequest, reply: createdKey, status: 201 },
  ({ db, body, env, now }) => createKey(db, planKey(body, env), now),
);
