// The frame that every view shares.
import type { ComponentChildren, JSX, RenderableProps } from 'preact';
import { useEffect } from 'preact/hooks';

interface HeadingProps {
  title: string;
  /** What the title names, such as "Function". */
  kind?: string;
  badges?: ComponentChildren;
}

export function Heading({ title, kind, badges, children }: RenderableProps<HeadingProps>): JSX.Element {
  useEffect(() => {
    document.title = `${title} · Breakpoint`;
  }, [title]);
  return (
    <header class="heading">
      {kind && <p class="kind">{kind}</p>}
      <div class="title">
        <h1>{title}</h1>
        {badges}
      </div>
      {children && <p class="muted">{children}</p>}
    </header>
  );
}

export function Section(props: RenderableProps<{ title: string; aside?: ComponentChildren }>): JSX.Element {
  return (
    <section aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.aside && <span class="aside">{props.aside}</span>}
      </header>
      {props.children}
    </section>
  );
}

export const Facts = ({ facts }: { facts: Record<string, ComponentChildren> }): JSX.Element => (
  <dl class="facts">
    {Object.entries(facts).map(
      ([name, value]) =>
        value !== undefined && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

export const Badge = ({
  tone = 'plain',
  hint,
  children,
}: RenderableProps<{ tone?: Tone; hint?: string }>): JSX.Element => (
  <span class={`badge ${tone}`} title={hint}>
    {children}
  </span>
);

/** A bar for a share from 0 to 1, drawn beside the number. */
export const Bar = ({ share, children }: RenderableProps<{ share: number | null }>): JSX.Element => (
  <span class="bar">
    {share !== null && (
      <span class="track" aria-hidden="true">
        <span style={{ width: `${100 * share}%` }} />
      </span>
    )}
    <span class="figure">{children}</span>
  </span>
);

interface ChoiceProps {
  label: string;
  value: string | undefined;
  options: readonly string[];
  /** The label for choosing none of the options, if that is allowed. */
  none?: string;
  onChange(value: string | undefined): void;
}

export function Choice({ label, value, options, none, onChange }: ChoiceProps): JSX.Element {
  const known = value === undefined || options.includes(value) ? options : [value, ...options];
  return (
    <label class="field">
      <span>{label}</span>
      <select
        aria-label={label}
        value={value ?? ''}
        onChange={(event) => onChange(event.currentTarget.value || undefined)}
      >
        {none && <option value="">{none}</option>}
        {known.map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}
