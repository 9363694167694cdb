import { logpushDoor } from '@/lib/doors/logpush';
import { doorRoute } from '@/lib/ingest/receive';

export const POST = doorRoute(logpushDoor);
