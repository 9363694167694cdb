/** The messages that ask for a person. The rest only inform. */
export const PAGES = ['opened', 'new_cause', 'doubled', 'unmuted', 'reminder'] as const;

/** Why a message is sent. */
export const REASONS = [...PAGES, 'changed', 'acknowledged', 'resolved', 'test'] as const;
export type Reason = (typeof REASONS)[number];

export const isPage = (reason: Reason): boolean => PAGES.some((page) => page === reason);
