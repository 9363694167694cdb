/** Rollcall's own sentences, as `parent.field`. They may be reworded, but not dropped. */
const WORDING = [
  /^incidents?\.(title|summary)$/,
  /^advice\.(title|reason)$/,
  /\.steps$/,
  // An agent's advice was several items, which could contradict each other. It is now one.
  /^reply\.advice$/,
  /^reply\.(summary|message)$/,
  /^reasons\.text$/,
  /^missing_fields\.(cost|among)$/,
  /^(adoption|failed_operations|session_open_recovery|caller_mistakes|outage_rate|back_\w+|causes)\.reason$/,
];

/** Wrong answers of the release, each with the right one. */
const CORRECTIONS = [
  // One signal said "timeout" and the next HTTP 503. They were shown as one cause.
  { field: /^(agents?\.reason|outages\.last_reason)$/, was: 'timeout', is: null },
  { field: /^outages\.first_http_status$/, was: 503, is: null },
  // The agent reported during its outage, so it has not been silent for all of it.
  { field: /^agents?\.since$/, was: '2026-03-09T23:41:30.000Z', is: '2026-03-10T00:00:20.000Z' },
  // These retired agents were still reporting.
  ...['2026-03-09T23:10:00.000Z', '2026-03-09T23:42:00.000Z'].map((was) => ({
    field: /^agents?\.last_reported_at$/,
    was,
    is: '2026-03-10T00:00:20.000Z',
  })),
  // Adoption is not judged.
  { field: /^adoption\.verdict$/, was: 'better', is: 'no_clear_change' },
  // Exhausted opens were hidden behind overloads, which cause none.
  { field: /^workspaces?\.failures$/, was: 14, is: 26 },
  // A quoted name is no part of a cause, and the function that threw is.
  ...['FixedError', 'RegressedError'].map((type) => ({
    field: /^(causes|groups)\.title$/,
    was: `${type}: it's "odd", (…) {a,b} … <b>&amp;`,
    is: `${type}: it's "…", (…) {a,b} … <b>&amp; (in edit)`,
  })),
  // Rollcall was down.
  { field: /^entries\.silence_before_ms$/, was: 120_000, is: null },
];

/** A failure group is named in its sender's words, or else in these. */
const DEFAULT_TITLE = /^No cause given/;

const isWording = (field: string, value: unknown) =>
  WORDING.some((pattern) => pattern.test(field)) || (typeof value === 'string' && DEFAULT_TITLE.test(value));

/** A comparison of releases, without what it says of operations and session opens. */
export function aboutAgents({ a, b, measures, causes, ...rest }) {
  const side = ({ operations, ...figures }) => figures;
  const { failed_operations, caller_mistakes, session_open_recovery, ...others } = measures;
  return { ...rest, a: side(a), b: side(b), measures: others };
}

/** An item that needs a person made its workspace `failing`. It is now `degraded`, so it follows what still is failing. */
function regraded(reasons) {
  const graded = reasons.map((reason) => (reason.kind === 'needs' ? { ...reason, status: 'degraded' } : reason));
  return graded.sort((a, b) => Number(b.status === 'failing') - Number(a.status === 'failing'));
}

/** Where today's reply lacks something that the release's had. It may have more fields. */
export function differences(released, today, path = 'reply'): string[] {
  const differs = () => [`${path}: was ${JSON.stringify(released)}, is ${JSON.stringify(today)}`];
  const field = path.replaceAll(/\.\d+/g, '').split('.').slice(-2).join('.');
  if (CORRECTIONS.some((one) => one.field.test(field) && one.was === released && one.is === today)) return [];
  if (typeof released !== typeof today || released === null || today === null) {
    return released === today ? [] : differs();
  }
  if (released.length > 0 && isWording(field, released)) return today.length > 0 ? [] : differs();
  if (typeof released !== 'object') return released === today ? [] : differs();
  if (Array.isArray(released) && released.length !== today.length) {
    return [`${path}: had ${released.length} items, has ${today.length}`];
  }
  const expected = /^workspaces?\.reasons$/.test(field) && Array.isArray(released) ? regraded(released) : released;
  return Object.keys(expected).flatMap((key) => differences(expected[key], today[key], `${path}.${key}`));
}
