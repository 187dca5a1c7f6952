// An old function among today's code can crash only because the two do not fit. No release had such a bug.
import type { Failure } from '../schema/fields.js';
import type { Rejection } from './rejection.js';

/** The file of the last frame, and the exception. Doctests report a frame in Python's own format. */
const RAISED = [
  /^(\S.*):\d+: in \S+\n(?: .*\n)*E +(\w+Error: .*)/gm,
  /^ *File "(.+)", line \d+, in \S+\n(?: {4}.*\n)*(\w+Error: .*)/gm,
];
const MISSING_NAME = /^(?:NameError|ImportError|ModuleNotFoundError)/;
/** A value of a built-in type, such as None, that lacks an attribute is the usual sign of a real bug. */
const MISSING_ATTRIBUTE =
  /^AttributeError: (?!'(?:NoneType|str|bytes|int|float|bool|list|tuple|dict|set|function)' object).* has no attribute/;
const WRONG_ARGUMENTS =
  /^TypeError: .*\(\) (?:got (?:an unexpected|multiple values|some positional)|missing \d+ required|takes .* positional argument)/;

/** A test that asks for a new parameter or attribute finds a missing feature, so only errors in the source count. */
export function mismatchIn(failures: Failure[], sources: string[]): Rejection | undefined {
  const isSource = (path: string): boolean =>
    sources.some((source) => `/${path}`.endsWith(`/${source}`) || source.endsWith(`/${path}`));
  const errors = failures
    .flatMap(({ message }) => RAISED.flatMap((pattern) => [...message.matchAll(pattern)]))
    .flatMap(([, path = '', error = '']) => (isSource(path) ? error : []));
  if (errors.some((error) => MISSING_NAME.test(error) || MISSING_ATTRIBUTE.test(error)))
    return 'needs_removed_code';
  return errors.some((error) => WRONG_ARGUMENTS.test(error)) ? 'changed_signature' : undefined;
}
