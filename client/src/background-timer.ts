/** A timer that keeps no process alive. A Worker's timers are plain numbers, and keep nothing alive as they are. */
export function backgroundTimer(run: () => void, ms: number): ReturnType<typeof setTimeout> {
  const timer = setTimeout(run, ms);
  (timer as { unref?: () => void }).unref?.();
  return timer;
}
