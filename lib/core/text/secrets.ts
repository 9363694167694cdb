import { isSecretName } from './secret-names';

export const MASK = '[masked]';

/** Keys that start with their issuer's mark. */
const KEYS = [
  // Model providers and their tools.
  /(?:sk|nvapi|tvly)-[\w-]{20,}|(?:xai|pplx|csk)-\w{30,}|(?:gsk|hf|r8|sk|pcsk|lsv2|tgp_v1)_(?=[a-z_-]{0,30}[A-Z\d])[\w-]{30,}/,
  /fw_[A-Za-z\d]{24,}|AIza[\w-]{35}|ya29\.[\w.-]{20,}|(?:ABSK|bedrock-api-key-)[\w+/=]{40,}|dapi[a-f\d]{32}/,
  /[sr]k_(?:live|test)_\w{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|npm_\w{36}/,
  /(?:xox[abeprs]|xapp)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z\d]{16}\b|whsec_[\w+/=]{20,}|rc_(?:ingest|read|respond|admin)_[a-f\d]{48}/,
];

/** Group 1 stays and the rest of the match goes. Every repeat is bounded or ends the match, so none backtracks far. */
const SHAPES: readonly RegExp[] = [
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g,
  // A short plain word after "Bearer" is prose: "Bearer token expired".
  /(\bbearer(?: {1,4}|%20))(?![a-z]{1,14}(?![\w~+/=-]|\.\w))[\w.~+/-]+=*/gi,
  /(\bauthorization\\?["']?\s{0,2}[:=]\s{0,2}\\?["']?(?:basic|token|bearer|bot|key|api-?key) )[\w.~+/-]+=*/gi,
  /(\bcookie: ?)[\w.-]{1,100}=[^\r\n"']+/gi,
  /(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,300}(?=@)/g,
  /(:\/\/)[\w-]{20,300}(?=@)/g,
  /([?&](?:key|sig|signature|x-amz-signature|x-goog-signature)=)[^\s&;,"'\\]+/gi,
  /( --[a-z-]{0,30}(?:password|token|secret|api-key) )(?!(?:is|was|must|flag|option|or|and) )[^\s-]\S*/g,
  // JSON.parse quotes ten characters on each side of a fault, which cuts off the name that would mark a secret.
  /(Unexpected token '.', \.\.\.")[\s\S]{1,40}?(?="(?:\.\.\.)? is not valid JSON)/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  new RegExp(String.raw`(^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2})(?:${KEYS.map(({ source }) => source).join('|')})`, 'g'),
  // Telegram, Slack, Discord and Teams. Some HTTP clients print the path without its host.
  /(\bbot|\b)\d{6,12}(?::|%3A)A[\w-]{34,}/g,
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|\/services\/(?=T[A-Z\d]{6,12}\/B))[\w/]+/g,
  /(\/api\/(?:v\d{1,2}\/)?webhooks\/\d{15,22}\/)[\w-]+/g,
  /(\/webhookb2\/|outlook\.office(?:365)?\.com\/webhook\/|hooks\.zapier\.com\/hooks\/catch\/)[\w@/-]+/g,
];

/** In any other webhook's URL, a long part of the path with a digit in it is taken for its secret. */
const maskWebhooks = (text: string): string =>
  text.replace(/https?:\/\/[^\s"'<>]+/g, (url) => {
    const start = url.search(/hooks?\b/i);
    if (start < 0) return url;
    return url.slice(0, start) + url.slice(start).replace(/(?<=\/)(?=[A-Za-z_-]*\d)[\w-]{20,}(?![\w-]|\.\w)/g, MASK);
  });

const ASSIGNMENT =
  /(?<![\w-])((?:(?:api|access|secret|private) )?[\w-]+)(\\{0,3}["'])?[ \t]{0,8}(=>|:=|[:=](?![:=])|%3D)[ \t]{0,8}/gi;

/** Group 1 opens the value, and group 2 is the value: in escaped quotes, in quotes, in brackets or bare. */
const VALUES: readonly RegExp[] = [
  /(\\{1,3}["'])([^"'\\]*)/y,
  /((?:b|\w{1,20}\()?")((?:[^"\\]|\\.){0,4000})/y,
  /((?:b|\w{1,20}\()?')((?:[^'\\]|\\.){0,4000})/y,
  /()(\[[^\]]*\]?|\{[^}]*\}?)/y,
  /()([^\s&;,"'\\]*[^\s&;,"'\\}\]).:])/y,
];

const NO_VALUE =
  /^(?:|\*+|\[masked.*|(?:bearer|basic|token|bot|key|api-?key) \[masked\]|null|nil|none|undefined|true|false|bearer|basic)$/i;
const COMPLAINT = /^(?:required|missing|invalid|incorrect|wrong|expired|empty|must|cannot|not?|too|is|the|field)$/i;

/** Errors are chained with colons: "cannot get token: connection refused", "Unexpected token: '}'". */
function isProse(name: string, value: string, isQuoted: boolean): boolean {
  if (/^token$/i.test(name)) return value.length < 8 || /^[A-Za-z]{1,14}$/.test(value);
  if (isQuoted) return false;
  return /pass|pwd|pin/i.test(name) ? COMPLAINT.test(value) : /^[A-Za-z]{1,14}$/.test(value);
}

function valueAt(text: string, start: number): RegExpExecArray | undefined {
  for (const pattern of VALUES) {
    pattern.lastIndex = start;
    const match = pattern.exec(text);
    if (match) return match;
  }
}

/** Masks what follows a secret's name, as in `pin_password: 123456`. */
function maskNamed(text: string): string {
  let masked = '';
  let copied = 0;
  let read = 0;
  for (const { 0: whole, 1: name = '', 2: nameQuote, 3: sign, index } of text.matchAll(ASSIGNMENT)) {
    if (index < read || !isSecretName(name)) continue;
    const start = index + whole.length;
    const [, opening = '', value = ''] = valueAt(text, start) ?? [];
    if (sign === ':' && !nameQuote && isProse(name, value, opening !== '')) continue;
    read = start + opening.length + value.length;
    if (NO_VALUE.test(value)) continue;
    masked += text.slice(copied, start + opening.length) + MASK;
    copied = read;
  }
  return masked + text.slice(copied);
}

/** Most names and codes have none of these, and so cost one pass. */
const HINT = /[:=]|%3D|--|bearer|xox|xapp|[\w./-]{20}/i;

export function maskSecrets(text: string): string {
  if (!HINT.test(text)) return text;
  return maskNamed(maskWebhooks(SHAPES.reduce((masked, shape) => masked.replace(shape, `$1${MASK}`), text)));
}
