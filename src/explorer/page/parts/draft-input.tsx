import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

type Props = Pick<JSX.IntrinsicElements['input'], 'name' | 'placeholder' | 'onChange'> & { value: string };

/** An input that keeps the focus and the text being typed. It is reset to `value` only when `value` changes. */
export function DraftInput({ value, ...rest }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return <input ref={input} {...rest} />;
}
