import { otlpDoor } from '@/lib/doors/otlp/door';
import { doorRoute } from '@/lib/ingest/receive';

export const POST = doorRoute(otlpDoor);
