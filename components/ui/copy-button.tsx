'use client';

import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button, type ButtonLook } from './button';
import { copyText } from './clipboard';
import { useToast } from './toast';

interface CopyButtonProps extends ButtonLook {
  /** The text, or a way to fetch it. */
  text: string | (() => Promise<string>);
  label?: string;
}

export function CopyButton({ text, label = 'Copy', ...look }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  const toast = useToast();
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    try {
      await copyText(typeof text === 'string' ? text : await text());
      setCopied(true);
    } catch (error) {
      toast({ message: `Nothing was copied. ${(error as Error).message}`, failed: true });
    }
  }

  return (
    // Named outright: an open dialog hides all of it from screen readers but the live part.
    <Button {...look} aria-label={label} onClick={copy} className="relative">
      {copied ? <Check aria-hidden /> : <Copy aria-hidden />}
      <span className={look.size === 'icon' ? 'sr-only' : undefined}>{label}</span>
      <span aria-live="polite" className="sr-only">
        {copied && 'Copied'}
      </span>
    </Button>
  );
}
