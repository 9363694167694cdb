const THEMES = ['system', 'light', 'dark'] as const;

export interface Preferences {
  theme: (typeof THEMES)[number];
  zone: 'local' | 'utc';
}

// Cookies, so that the server's first paint already has the right theme.
export function readPreferences(cookie: (name: string) => string | undefined): Preferences {
  return {
    theme: THEMES.find((theme) => theme === cookie('rollcall_theme')) ?? 'system',
    zone: cookie('rollcall_zone') === 'utc' ? 'utc' : 'local',
  };
}

export function writePreferences(preferences: Preferences): void {
  for (const [name, value] of Object.entries(preferences)) {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain http
    document.cookie = `rollcall_${name}=${value}; path=/; max-age=31536000; samesite=lax`;
  }
}
