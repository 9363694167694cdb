import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

const VARIANTS = {
  primary: 'border-transparent bg-fg text-surface shadow-xs hover:bg-fg/85',
  secondary: 'border-line-strong bg-surface shadow-xs hover:bg-subtle',
  ghost: 'border-transparent text-muted hover:bg-subtle hover:text-fg',
  danger: 'border-transparent bg-danger text-surface shadow-xs hover:bg-danger/90',
};

const SIZES = { sm: 'h-7 px-2 text-xs', md: 'h-8 px-3', lg: 'h-10 px-4', icon: 'size-8' };

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** For links that look like buttons. */
export const buttonClass = ({ variant = 'secondary', size = 'md' }: ButtonLook = {}): string =>
  clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium',
    'disabled:pointer-events-none disabled:opacity-50 aria-busy:opacity-70 [&_svg]:size-3.5 [&_svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
  );

export function Button({ variant, size, className, ...props }: ComponentProps<'button'> & ButtonLook): ReactNode {
  return <button type="button" className={clsx(buttonClass({ variant, size }), className)} {...props} />;
}
