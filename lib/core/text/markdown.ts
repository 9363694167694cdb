/** A word or a version with its punctuation, and nothing of which a renderer could make a link, a mention or markup. */
const PROSE = /^[\p{L}\d][\p{L}\p{M}\d,;'’"”()%?!-]*(?:\.\d+)*[.:,;)]*$/u;

/** A sender's text as a code span: the one place where no renderer makes links, mentions or markup. */
export function literal(text: string): string {
  const line = text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ');
  const fence = '`'.repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  const pad = fence.length > 1 || line.endsWith('\\') ? ' ' : '';
  return `${fence}${pad}${line}${pad}${fence}`;
}

/** A sentence that may hold a sender's text. Only the words that could be more than text become code spans. */
export const prose = (text: string): string =>
  (text.match(/\S+/g) ?? [])
    .map((word) => (PROSE.test(word.replace(/^[("“]/, '')) ? word : word.replace(/^.+?(?=[.,;]?$)/, literal)))
    .join(' ');

/** Backslashes before a bar are doubled, or they would undo its escape. */
export const row = (cells: readonly string[]): string =>
  `| ${cells.map((cell) => cell.replace(/(\\*)\|/g, '$1$1\\|')).join(' | ')} |`;

export const markdownResponse = (text: string): Response =>
  new Response(text, { headers: { 'content-type': 'text/markdown; charset=utf-8', 'cache-control': 'no-store' } });
