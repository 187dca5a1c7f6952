// Handles retries, prices and errors for every provider. The retries of the SDKs are turned off, because they do not
// cover a stream that breaks after its headers have arrived.
import { setTimeout as sleep } from 'node:timers/promises';
import { InfrastructureError, InputError } from '../core/errors.js';
import { secretsIn, withoutSecrets } from '../core/secrets.js';
import type { Price } from '../schema/agent.js';
import { type Fault, readFault } from './faults.js';
import type { Conversation, Exchange, Message, ModelConnection, Reply } from './model.js';
import { priced } from './usage.js';

const TRIES = 5;
const FIRST_WAIT_MS = 500;
/** If the provider asks for a longer wait, the request fails, and the user can run the command again later. */
const LONGEST_WAIT_MS = 10 * 60_000;
export const REQUEST_TIMEOUT_MS = 60 * 60_000;

interface ConversationSettings {
  connection: ModelConnection;
  keyVariable: string;
  price: Price | null;
  signal: AbortSignal | undefined;
  /** What the server called its model in the run's earlier attempts. */
  served: string | undefined;
}

function explain(
  { kind }: Fault,
  said: string,
  { connection: { url, model }, keyVariable }: ConversationSettings,
): Error {
  if (kind === 'key')
    return new InputError(`${url} refused the key: ${said}\nSet ${keyVariable} to a key that it accepts.`);
  if (kind === 'credit')
    return new InputError(`${url} wants payment: ${said}\nAdd credit, and run the same command again.`);
  if (kind === 'spending_cap')
    return new InputError(
      `A spending cap or quota at ${url} has been reached: ${said}\nRaise the limit or wait until it resets, and then run the same command again.`,
    );
  if (kind === 'model')
    return new InputError(
      `${url} does not serve "${model}": ${said}\nCheck the model's name and --base-url. The address of an OpenAI-compatible server usually ends in /v1.`,
    );
  if (kind === 'context_full') {
    return new InfrastructureError(
      `The first request is already too long for "${model}": ${said}\nServe the model with a larger context, or lower --max-tokens.`,
    );
  }
  return new InfrastructureError(`The request to ${url} failed: ${said}`);
}

/**
 * Checks that the served model has not changed. Routers such as openrouter/auto are exempt, since they choose a model
 * for each request.
 */
function checkServed(
  { model: now }: Reply,
  { served, connection: { url, model } }: ConversationSettings,
): void {
  if (!served || !now || now === served || /\b(auto|router)\b/i.test(model)) return;
  throw new InputError(
    `${url} now answers as "${now}", but this run's earlier attempts were made by "${served}". To evaluate the new model, add --agent-version TEXT. If you use --run, also give the run a new name.`,
  );
}

export function converse(exchange: Exchange, terms: ConversationSettings): Conversation {
  const { price, signal } = terms;
  let hasReplied = false;
  const add = (messages: Message[]): void => {
    // Providers reject text that was cut in the middle of an emoji as invalid JSON.
    if (messages.length)
      exchange.add(messages.map((message) => ({ ...message, text: message.text.toWellFormed() })));
  };
  return {
    shorten(messages, how) {
      add(messages);
      exchange.shorten(how);
    },
    async send(messages, offer, onFailure) {
      add(messages);
      for (let tried = 1; ; tried++) {
        signal?.throwIfAborted();
        // Each request gets its own signal, because the SDKs never remove their listener from the signal.
        const request = new AbortController();
        const abort = (): void => request.abort();
        const timer = setTimeout(abort, REQUEST_TIMEOUT_MS);
        signal?.addEventListener('abort', abort);
        let fault: Fault;
        try {
          const reply = await exchange.request(offer, request.signal);
          checkServed(reply, terms);
          hasReplied = true;
          return { ...reply, usage: priced(reply.usage, price) };
        } catch (error) {
          if (error instanceof InputError) throw error;
          fault = readFault(request.signal.aborted ? new Error('no reply came within an hour') : error);
        } finally {
          clearTimeout(timer);
          signal?.removeEventListener('abort', abort);
        }
        signal?.throwIfAborted();
        // Providers may quote a wrong key in the error, and this message is stored.
        const said = withoutSecrets(fault.said, secretsIn([terms.keyVariable])).slice(0, 500);
        onFailure(said, fault.usage && priced(fault.usage, price));
        // If even the first request is too long, the model had no chance to answer. That is an error, not a failed
        // attempt.
        if (fault.kind === 'blocked' || (fault.kind === 'context_full' && hasReplied)) return fault.kind;
        // The random factor stops attempts that were refused at the same time from retrying at the same time.
        const wait = fault.waitMs ?? FIRST_WAIT_MS * 2 ** (tried - 1) * (1 + Math.random() / 2);
        if (fault.kind !== 'passing' || tried === TRIES || wait > LONGEST_WAIT_MS)
          throw explain(fault, said, terms);
        await sleep(wait, undefined, { signal });
      }
    },
  };
}
