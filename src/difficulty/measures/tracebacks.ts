// Reads failures as pytest writes them with --tb=short, which is how an agent gets them.

type Failure = { message: string };

/** A traceback frame in pytest's format, and in Python's own format, which doctests use. */
const FRAMES = [/^(\S.*):(\d+): in \S+$/gm, /^[ |]*File "(.+)", line (\d+), in \S+$/gm];
/** Matches the place where a long message was shortened with "...", together with the partial lines on both sides. */
const CUT_IN_EXCEPTION = /(\nE .*)\n(?:.*\n)??\.\.\.\n.*/;
/** A bare `assert`, a unittest assertion, or pytest's own `Failed`, as from `pytest.raises`. */
const ASSERTION = /^(?:assert\b|AssertionError\b|Failed\b)/;

export interface Place {
  path: string;
  startLine: number;
  endLine: number;
}

export function passesThrough({ message }: Failure, place: Place): boolean {
  // A test command may start in a folder below the root.
  const isFile = (path: string): boolean =>
    `/${path}`.endsWith(`/${place.path}`) || (path.includes('/') && place.path.endsWith(`/${path}`));
  return FRAMES.flatMap((frame) => [...message.matchAll(frame)]).some(
    ([, path = '', line]) => isFile(path) && place.startLine <= Number(line) && Number(line) <= place.endLine,
  );
}

/** If exceptions are chained, the last exception decides. A doctest that prints the wrong value is not a crash. */
export function isCrash(failure: Failure): boolean {
  const message = failure.message.replace(CUT_IN_EXCEPTION, '$1');
  const raised = [...message.matchAll(/^(?!E ).*\nE +(.*)/gm)].at(-1)?.[1] ?? /^E +(.*)/.exec(message)?.[1];
  return raised === undefined ? message.includes('UNEXPECTED EXCEPTION') : !ASSERTION.test(raised);
}
