import { quietly } from '../quietly.js';

/** Also as JSON inside text, however often its quotes were escaped. */
const MARK = /safe_?for_?external_?submission(\W|u0022)*(false|0\b)/i;

/** Whether `safeForExternalSubmission: false` is anywhere in it. What cannot be read counts as marked. */
export function isPrivate(root: unknown): boolean {
  const search = (): boolean => {
    const found = new Set([root]);
    for (const value of found) {
      if (typeof value === 'string' && MARK.test(value)) return true;
      if (typeof value !== 'object' || !value || ArrayBuffer.isView(value)) continue;
      // Not only the enumerable ones: an error's message and cause are not.
      for (const key of Object.getOwnPropertyNames(value)) {
        const part = (value as Record<string, unknown>)[key];
        if ((!part || part === 'false') && MARK.test(`${key}:${part}`)) return true;
        found.add(part);
      }
    }
    return false;
  };
  return quietly(search) ?? true;
}
