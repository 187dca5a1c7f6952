/** A failure that needs no stack trace, because its message gives the cause and the next step. Exit code 1. */
export class BreakpointError extends Error {
  override name = 'BreakpointError';
}

/** Bad usage or bad input. Exit code 2. */
export class InputError extends BreakpointError {
  override name = 'InputError';
}

/** A temporary fault of the network or of a provider. This is the only kind of failure that is worth a retry. */
export class InfrastructureError extends BreakpointError {
  override name = 'InfrastructureError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message for a failure that is stored or reported while other work continues. */
export function causeOf(error: unknown): string {
  return error instanceof BreakpointError ? error.message : `Unexpected failure: ${messageOf(error)}`;
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}
