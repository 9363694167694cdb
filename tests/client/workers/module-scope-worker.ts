import { env, waitUntil } from 'cloudflare:workers';
import { createReporter, observeOperation } from 'rollcall-client';

export { DocumentSession } from '../../../examples/worker/src/document-session';

const target = { url: env.ROLLCALL_URL, key: env.ROLLCALL_KEY };
const reporters = {
  option: createReporter({ ...target, workspaceId: 'option', waitUntil }),
  flush: createReporter({ ...target, workspaceId: 'flush' }),
};

export default {
  async fetch(request, _env, ctx) {
    const [, how, id, resets] = new URL(request.url).pathname.split('/');
    const reporter = reporters[how];
    const stub = () => env.DOCUMENTS.getByName(`${how}/${id}`);
    await stub().scheduleResets(Number(resets));
    const status = await observeOperation({ reporter, operation: 'open' }, (scope) =>
      scope.retry(() => stub().open()),
    ).then(
      () => 200,
      () => 503,
    );
    if (how === 'flush') ctx.waitUntil(reporter.flush());
    return new Response(null, { status });
  },
};
