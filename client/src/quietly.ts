/** Runs foreign code, such as a hook or a sink. A throw gives `undefined`, and a rejection is not left unhandled. */
export function quietly<T>(run: () => T): T | undefined {
  try {
    const result = run();
    Promise.resolve(result).catch(() => {});
    return result;
  } catch {
    return undefined;
  }
}
