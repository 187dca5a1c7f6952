import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

type Props = Pick<JSX.IntrinsicElements['input'], 'name' | 'placeholder' | 'onChange'> & { value: string };

/** Keeps what is being typed, and the focus, and follows `value` only when that changes. */
export function DraftInput({ value, ...rest }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return <input ref={input} {...rest} />;
}
