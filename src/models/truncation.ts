// Ollama cuts a prompt that is too long, and answers as if nothing had happened. Its count of input tokens shows it.

/** Real text has about 4 characters in a token. With this many, an estimate is never too high. */
const MOST_CHARACTERS = 7;
/** No server cuts a prompt to less than this. */
const LEAST_CONTEXT = 1000;
/** Chat templates differ by about this many tokens from one turn to the next. */
const SLACK = 256;

/** A first count that is at a limit needs less caution: 5 characters a token are already too many. */
const FIRST_MARGIN = MOST_CHARACTERS / 5;

/** A run of one character, such as an indent or a rule, can be a single token. */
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

  /** A chat template may drop earlier reasoning. After that, an earlier count is no lower limit. */
  addReasoning(): void {
    this.hasReasoning = true;
  }

  /** `tools` is the whole list as JSON. The last call is offered only one of them. */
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
    // A cut prompt keeps its tools. A count below them comes from a server that leaves out what it had cached.
    if (tokens < Math.max(SLACK, leastTokens(tools))) return false;
    const isShort = tokens < least - Math.max(SLACK, 0.03 * least);
    return isShort && last !== undefined && Math.max(last, tokens) > LEAST_CONTEXT;
  }
}
