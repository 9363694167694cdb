import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

export type Tone = 'neutral' | 'accent' | 'ok' | 'warn' | 'danger' | 'silent';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  ok: 'text-ok',
  warn: 'text-warn',
  danger: 'text-danger',
  silent: 'text-silent',
};

export const TONE_FILL: Record<Tone, string> = {
  neutral: 'bg-subtle',
  accent: 'bg-accent-soft',
  ok: 'bg-ok-soft',
  warn: 'bg-warn-soft',
  danger: 'bg-danger-soft',
  silent: 'bg-silent-soft',
};

export function Badge({ tone = 'neutral', className, ...props }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  const look = 'inline-flex h-5 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-xs [&_svg]:size-3';
  return <span className={clsx(look, TONE_TEXT[tone], TONE_FILL[tone], className)} {...props} />;
}
