// Decides when old tool output is dropped from a model's context, and how much. Each drop makes the provider's prompt
// cache useless, so we drop rarely, and about half of the context each time.
import { sum } from '../core/collections.js';
import { parseArguments, type Shortening } from '../models/model.js';
import type { Episode, Turn } from './episode.js';
import { fill, LONG_WORK_PROMPTS } from './prompts.js';

/** We do not know the size of a model's context. A smaller one is found when the server says that it is full. */
const FIRST_LIMIT_TOKENS = 120_000;
const CHARACTERS_PER_TOKEN = 3.5;
/** A text up to `whole` characters stays. Of a longer text, `start` characters stay. */
const KEPT = { whole: 200, start: 80 };

function shortText(text: string): string {
  if (text.length <= KEPT.whole) return text;
  const dropped = fill(LONG_WORK_PROMPTS.droppedText, { count: text.length - KEPT.start });
  return `${text.slice(0, KEPT.start).toWellFormed()}\n${dropped}`;
}

/** Short arguments stay, so that the model still sees which file each call was about. */
function shortArguments(json: string): string {
  if (json.length <= KEPT.whole) return json;
  const short = (value: unknown): unknown => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return text.length <= KEPT.whole ? value : shortText(text);
  };
  const entries = Object.entries(parseArguments(json) ?? {});
  return JSON.stringify(Object.fromEntries(entries.map(([name, value]) => [name, short(value)])));
}

const tokensIn = (characters: number): number => characters / CHARACTERS_PER_TOKEN;
const spareIn = (text: string): number => tokensIn(text.length <= KEPT.whole ? 0 : text.length - 150);
const reasoningIn = ({ reasoning, usage }: Turn): number =>
  usage?.reasoning_tokens || spareIn(reasoning ?? '');

export class ContextWindow {
  #limit = FIRST_LIMIT_TOKENS;
  #droppedCalls = 0;

  constructor(private readonly episode: Episode) {}

  /** Estimates the tokens of the next prompt, and the tokens that dropping each call would save. */
  #measure(): { size: number; savings: number[]; unread: number } {
    const savings: number[] = [];
    let [whole, ofReply, unread] = [0, 0, 0];
    let reported: number | undefined;
    for (const entry of this.episode.transcript) {
      const tokens = tokensIn(entry.text.length + (entry.role === 'tool' ? entry.arguments.length : 0));
      whole += tokens;
      if (entry.role === 'tool') {
        savings.push(ofReply + spareIn(entry.text) + spareIn(entry.arguments));
        ofReply = 0;
        unread++;
      } else if (entry.role === 'assistant' && entry.finish_reason !== 'context_full') {
        whole += reasoningIn(entry);
        ofReply += spareIn(entry.text) + reasoningIn(entry);
        unread = 0;
        reported = entry.usage?.input_tokens ?? undefined;
      }
      if (reported !== undefined) reported += tokens;
    }
    // The server's count is better than ours, but some servers leave out cached tokens or report nothing.
    const size = Math.max(whole - sum(savings.slice(0, this.#droppedCalls)), reported ?? 0);
    return { size, savings, unread };
  }

  /**
   * What to drop before the next request, if anything. `isFull` means that the server has refused the last one. Results
   * that the model has not read yet are dropped only then, and only if nothing else is left.
   */
  makeRoom(isFull: boolean): Shortening | undefined {
    const { size, savings, unread } = this.#measure();
    if (!isFull && size < this.#limit) return undefined;
    const read = savings.length - unread;
    const hasOld = sum(savings.slice(this.#droppedCalls, read)) > 0;
    let [calls, saved] = [this.#droppedCalls, 0];
    // Of several unread results we drop one at a time, so that the others still reach the model.
    const goesOn = (): boolean =>
      hasOld ? calls < read && saved < size / 2 : isFull && calls < savings.length && saved === 0;
    while (goesOn()) saved += savings[calls++] as number;
    if (saved === 0 || (!isFull && saved < size / 4)) return undefined;
    if (isFull && hasOld) this.#limit = Math.min(this.#limit, 0.8 * size);
    this.#droppedCalls = calls;
    const notice = fill(LONG_WORK_PROMPTS.droppedCalls, { count: calls });
    this.episode.contextDrops++;
    this.episode.transcript.push({ role: 'user', text: notice });
    return { calls, notice, text: shortText, arguments: shortArguments };
  }
}
