import {
  createReporter,
  failItem,
  isTransientDurableObjectError,
  type OperationOptions,
  type OperationScope,
  observeOperation,
} from 'rollcall-client';
import { DocumentSession } from './document-session';

export { DocumentSession };

interface Env {
  DOCUMENTS: DurableObjectNamespace<DocumentSession>;
  RELEASE: string;
  /** Without these two, events go to the console. */
  ROLLCALL_URL?: string;
  ROLLCALL_KEY?: string;
}

type Session = DurableObjectStub<DocumentSession>;

const USAGE = `POST /WORKSPACE/append?id=DOCUMENT          adds the body to a document
GET  /WORKSPACE/read?id=DOCUMENT&id=…       reads several
POST /WORKSPACE/drill?id=DOCUMENT&resets=2  makes its next opens abort
`;

async function route(request: Request, env: Env, ctx: ExecutionContext): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const [, workspaceId, action] = pathname.split('/');
  const ids = searchParams.getAll('id');
  const [id] = ids;
  if (!workspaceId || !id) return new Response(USAGE, { status: 400 });

  const { ROLLCALL_URL: url, ROLLCALL_KEY: key } = env;
  const common: Omit<OperationOptions, 'operation'> = {
    reporter:
      url && key
        ? createReporter({ url, key, workspaceId, waitUntil: (sending) => ctx.waitUntil(sending) })
        : undefined,
    workspaceId,
    service: 'rollcall-example',
    release: env.RELEASE,
    operationId: request.headers.get('x-operation-id') ?? undefined,
    onException: (error, operationId) => console.error(`Operation ${operationId} threw`, error),
  };
  const stub = (itemId: string): Session => env.DOCUMENTS.getByName(`${workspaceId}/${itemId}`);
  const open = (scope: OperationScope, itemId: string): Promise<Session> =>
    scope.retry(
      async () => {
        const session = stub(itemId);
        await session.open();
        return session;
      },
      { itemId },
    );

  switch (`${request.method} ${action}`) {
    case 'GET read':
      return observeOperation({ ...common, operation: 'read_documents', mutating: false }, async (scope) => {
        const results = await scope.batch(
          ids,
          async (itemId) => (await (await open(scope, itemId)).read()) ?? failItem('not_found'),
          { concurrency: 4 },
        );
        return Response.json(results.map((result) => (result.ok ? { text: result.value } : { failure: result.code })));
      });
    case 'POST append':
      return observeOperation({ ...common, operation: 'append_to_document', mutating: true }, async (scope) => {
        scope.record({ commitState: 'not_committed' });
        const text = await request.text();
        const session = await open(scope, id);
        // An append is not idempotent, so it stays outside `retry`, and until it answers nobody knows.
        scope.record({ commitState: 'unknown' });
        await session.append(text);
        scope.record({ commitState: 'committed' });
        return new Response(null, { status: 204 });
      });
    case 'POST drill':
      await stub(id).scheduleResets(Number(searchParams.get('resets') ?? 1) || 0);
      return new Response(null, { status: 204 });
    default:
      return new Response(USAGE, { status: 404 });
  }
}

export default {
  async fetch(request: Request, env: Env, ctx: ExecutionContext): Promise<Response> {
    try {
      return await route(request, env, ctx);
    } catch (error) {
      if (!isTransientDurableObjectError(error)) throw error;
      return new Response('The document is unavailable.\n', { status: 503 });
    }
  },
};
