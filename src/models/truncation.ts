// Ollama truncates a prompt that is too long, and reports no error. We detect this from its count of input tokens.

/** Real text has about 4 characters per token. We assume 7, so that our estimate of the tokens is never too high. */
const MOST_CHARACTERS = 7;
/** No server cuts a prompt to less than this. */
const LEAST_CONTEXT = 1000;
/** Chat templates differ by about this many tokens from one turn to the next. */
const SLACK = 256;

/** If the first count equals a context limit, truncation is more likely, so we assume only 5 characters per token. */
const FIRST_MARGIN = MOST_CHARACTERS / 5;

/** A repeated character, as in an indent or a line of dashes, can be a single token. */
const leastTokens = (text: string): number => text.replace(/\s+|(.)\1{2,}/g, '$1').length / MOST_CHARACTERS;

/** Contexts are multiples of 1,024 tokens, and a cut prompt fills the context or half of it. */
const isAtLimit = (tokens: number): boolean => tokens > LEAST_CONTEXT && (tokens + 8) % 1024 <= 16;

/** Follows one conversation, whose prompt can only grow. */
export class PromptSize {
  private characters = 0;
  /** The prompt has at least this many tokens, without its list of tools. */
  private least = 0;
  private last: number | undefined;
  private hasReasoning = false;

  add(text: string): void {
    this.characters += text.length;
    this.least += leastTokens(text);
  }

  /**
   * A chat template may drop earlier reasoning. So once there is reasoning, a prompt can have fewer tokens than the one
   * before.
   */
  addReasoning(): void {
    this.hasReasoning = true;
  }

  /** `tools` is the whole list of tools as JSON. `offersAll` is false on a last call that offers only one tool. */
  wasCut(tokens: number | null, tools: string, offersAll: boolean): boolean {
    const { last } = this;
    // Some gateways report made-up counts.
    if (tokens === null || tokens > this.characters + tools.length) return false;
    this.last = tokens;
    if (tokens === last) return tokens > 2 * LEAST_CONTEXT && isAtLimit(tokens);
    if (last === undefined) this.least += leastTokens(tools);
    if (last === undefined && isAtLimit(tokens) && tokens < FIRST_MARGIN * this.least) return true;
    const least = this.least - (offersAll ? 0 : tools.length / 2);
    if (!this.hasReasoning) this.least = Math.max(this.least, tokens);
    // A truncated prompt still includes its tools. A count lower than that means that the server did not count cached
    // tokens.
    if (tokens < Math.max(SLACK, leastTokens(tools))) return false;
    const isShort = tokens < least - Math.max(SLACK, 0.03 * least);
    return isShort && last !== undefined && Math.max(last, tokens) > LEAST_CONTEXT;
  }
}
