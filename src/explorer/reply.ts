import { BreakpointError } from '../core/errors.js';

export interface Reply {
  type: string;
  body: string | Uint8Array;
  /** True if the URL changes whenever the content changes, so the browser may cache the reply. */
  isImmutable?: boolean;
}

export class HttpError extends BreakpointError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const jsonReply = (value: unknown): Reply => ({
  type: 'application/json',
  body: JSON.stringify(value, (_key, part: unknown) => (typeof part === 'bigint' ? String(part) : part)),
});
