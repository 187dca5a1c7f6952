import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ShownEntry, ToolUse, Turn, Untimed } from '../../../agents/episode.js';
import { counted } from '../../../core/wording.js';
import { dollars, duration, number } from '../numbers.js';
import { Badge } from './layout.js';

type NamedText = [name: string, text: string];

/** The text is rendered only when the user opens it, because a tool's result can be a whole file. */
function Folded({ summary, parts }: { summary: JSX.Element; parts: NamedText[] }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="folded" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen &&
        parts.map(([name, text], at) => (
          <div key={at}>
            {name && <p class="part">{name}</p>}
            <pre>{text}</pre>
          </div>
        ))}
    </details>
  );
}

/** Splits the arguments, so that code is shown with its line breaks. Text that is not a JSON object is not changed. */
function argumentsOf(written: string): NamedText[] {
  try {
    const parsed: unknown = JSON.parse(written);
    if (parsed?.constructor !== Object) return [['arguments', written]];
    return Object.entries(parsed).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
  } catch {
    return written ? [['arguments', written]] : [];
  }
}

function Call({ call }: { call: Untimed<ToolUse> }): JSX.Element {
  const given = argumentsOf(call.arguments);
  const summary = (
    <>
      <code class="tool">{call.name}</code>
      <span class="gist">{given.map(([, value]) => value.slice(0, 200)).join('  ')}</span>
      {!call.is_counted && <Badge>not run</Badge>}
      {call.is_error && call.is_counted && <Badge tone="warn">error</Badge>}
      <span class="muted">{duration(call.seconds)}</span>
    </>
  );
  return <Folded summary={summary} parts={[...given, ['answer', call.text]]} />;
}

const Message = ({ name, text }: { name: string; text: string }): JSX.Element => (
  <Folded
    summary={
      <>
        <span class="tool">{name}</span>
        <span class="gist">{text.slice(0, 200)}</span>
      </>
    }
    parts={[['', text]]}
  />
);

function usageOf({ usage, seconds }: Untimed<Turn>): string {
  const within = (count: number | null | undefined, kind: string): string =>
    count ? ` (${number(count)} ${kind})` : '';
  const input = `${number(usage?.input_tokens)} tokens in${within(usage?.cached_tokens, 'cached')}`;
  const output = `${number(usage?.output_tokens)} out${within(usage?.reasoning_tokens, 'reasoning')}`;
  const cost = typeof usage?.cost === 'number' ? dollars(usage.cost) : 'cost unknown';
  return [input, output, cost, duration(seconds)].join(' · ');
}

const Reply = ({ turn, count }: { turn: Untimed<Turn>; count: number }): JSX.Element => (
  <>
    <header>
      <h3>Turn {count}</h3>
      {turn.finish_reason !== 'complete' && <Badge tone="warn">{turn.finish_reason}</Badge>}
      <span class="aside">{usageOf(turn)}</span>
    </header>
    {turn.errors.length > 0 && (
      <Message name={counted(turn.errors.length, 'failed request')} text={turn.errors.join('\n')} />
    )}
    {turn.reasoning && <Message name="Reasoning" text={turn.reasoning} />}
    {turn.text && <p class="said">{turn.text}</p>}
  </>
);

/** Groups each turn with the entries that follow it. An agent without a model has tool calls and no turns. */
export function Transcript({ entries }: { entries: ShownEntry[] }): JSX.Element {
  const groups: JSX.Element[][] = [[]];
  for (const entry of entries) {
    if (entry.role === 'assistant') groups.push([<Reply turn={entry} count={groups.length} />]);
    else if (entry.role === 'tool') groups.at(-1)?.push(<Call call={entry} />);
    else
      groups
        .at(-1)
        ?.push(<Message name={entry.role === 'system' ? 'System prompt' : 'Prompt'} text={entry.text} />);
  }
  return (
    <ol class="transcript">{groups.map((group, at) => group.length > 0 && <li key={at}>{group}</li>)}</ol>
  );
}
