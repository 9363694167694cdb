/// <reference types="next/types/global" />
import { problem } from '@/lib/core/api/replies';
import type { RouteSpec } from '@/lib/web/route';
import manifest from '@/package.json' with { type: 'json' };
import { eventSchemas } from './events';
import { describeEndpoints } from './ingest';
import { describeRoute, type Operation, refusalComponents } from './operation';
import { describeOthers } from './other-routes';
import { createReplySchemas, pascalCase, type ReplySchemas } from './schemas';

// Found by the bundler, so that a new route is in the document with no list to add it to.
const ROUTE_FILES = import.meta.glob<Record<string, { spec?: RouteSpec }>>([
  '../../../app/api/v1/**/route.ts',
  '!../../../app/api/v1/openapi.json/route.ts',
]);
const REPLY_FILES = import.meta.glob<Record<string, unknown>>('../../**/replies.ts');

const SECURITY_SCHEMES = {
  key: {
    type: 'http',
    scheme: 'bearer',
    description:
      'An ingest key has the right `ingest`; a read key `read`; a respond key also `respond`; an admin key also `admin`.',
  },
  signIn: {
    type: 'apiKey',
    in: 'cookie',
    name: 'rollcall-ID.session_token',
    description:
      "For Rollcall's own pages; ID differs between installations. A viewer has the right `read`; a responder also " +
      '`respond`; an admin also `admin`.',
  },
};

async function describeRoutes(replies: ReplySchemas): Promise<Record<string, Operation>> {
  const found: Record<string, Operation> = {};
  for (const [file, load] of Object.entries(ROUTE_FILES)) {
    const path = file.slice(file.indexOf('/api/'), -'/route.ts'.length);
    for (const [method, { spec }] of Object.entries(await load())) {
      if (spec) found[`${method} ${path}`] = describeRoute(method, spec, replies);
    }
  }
  return found;
}

export async function buildDocument(): Promise<object> {
  const replies = createReplySchemas(await Promise.all(Object.values(REPLY_FILES).map((load) => load())));
  replies.describe(problem);
  const operations = { ...describeEndpoints(replies), ...(await describeRoutes(replies)), ...describeOthers(replies) };
  const paths: Record<string, object> = {};
  for (const [route, operation] of Object.entries(operations)) {
    const [method = '', path = ''] = route.toLowerCase().replaceAll('[', '{').replaceAll(']', '}').split(' ');
    const subject = path.replace(/^(?:\/api)?(?:\/v1)?\//, '');
    const operationId = method + pascalCase(subject.replace('{', 'by-'));
    paths[path] = { ...paths[path], [method]: { operationId, tags: subject.split(/\W/, 1), ...operation } };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Rollcall', version: manifest.version, description: manifest.description },
    servers: [{ url: '/' }],
    paths,
    components: {
      securitySchemes: SECURITY_SCHEMES,
      responses: refusalComponents(),
      schemas: { ...eventSchemas(), ...replies.components },
    },
  };
}
