const STRING_OR_WORD = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*|NaN|Infinity/g;
const LONG_NUMBER = /[:,[]\s{0,8}-?\d{16}/;
/** Tried first, and written out, so that the search can skip ahead. */
const LONG_DIGITS = new RegExp('\\d'.repeat(16));
const NOT_A_NUMBER = '\0NaN';

function rewrite(token: string): string {
  if (token === 'NaN') return JSON.stringify(NOT_A_NUMBER);
  if (token === 'Infinity') return '1e999';
  return /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

const revive = (_: string, value: unknown): unknown => (value === NOT_A_NUMBER ? Number.NaN : value);

/**
 * `JSON.parse`, but it takes Python's bare NaN and Infinity, and an integer too long for a double stays whole, as a
 * string: rounded, two ids would become one.
 */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    if (!LONG_DIGITS.test(text) || !LONG_NUMBER.test(text)) return value;
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
  }
  return JSON.parse(text.replace(STRING_OR_WORD, rewrite), text.includes('NaN') ? revive : undefined);
}
