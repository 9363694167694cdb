import { tailDoor } from '@/lib/doors/tail';
import { doorRoute } from '@/lib/ingest/receive';

export const POST = doorRoute(tailDoor);
