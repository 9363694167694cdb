import type { ComponentProps, ReactNode } from 'react';

interface FormProps extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  /** A write is under way, and must not be sent again. */
  busy?: boolean;
  onSubmit: (fields: FormData) => void;
}

/** Unlike a form with an `action`, it keeps what was typed, so that a failed write loses nothing. */
export function Form({ busy = false, onSubmit, ...props }: FormProps): ReactNode {
  return (
    <form
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) onSubmit(new FormData(event.currentTarget));
      }}
    />
  );
}
