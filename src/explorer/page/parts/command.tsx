import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { WorkspaceState } from '../server.js';

export function Copyable({ text, label }: { text: string; label: string }): JSX.Element {
  const code = useRef<HTMLElement>(null);
  const [isCopied, setCopied] = useState(false);
  useEffect(() => setCopied(false), [text]);
  // If the browser denies access to the clipboard, select the text so that the user can copy it.
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => getSelection()?.selectAllChildren(code.current as Node),
    );
  return (
    <div class="copyable">
      <code ref={code} data-copy={label}>
        {/* A line may break at a space, but not after the dashes of a flag. */}
        {text.split(/(--[\w-]+)/).map((part, at) => (at % 2 ? <span key={at}>{part}</span> : part))}
      </code>
      <button type="button" onClick={copy} aria-label={`Copy the ${label}`}>
        {isCopied ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}

/** A command for this workspace. `args` must be quoted for a shell. */
export function Command({ args }: { args: string }): JSX.Element {
  return <Copyable text={`breakpoint ${args}${useContext(WorkspaceState).flag}`} label="command" />;
}
