// A scripted model that works as a real one does: it reads, searches, and submits patches that no other attempt has.
import type { Call } from '../../../tests/support/model-wire.js';
import type { ModelRequest } from '../../../tests/support/scripted-server.js';

const FILE = 'toolz/itertoolz.py';

let patches = 0;

/** Each fourth call submits, so the default budget of 16 calls and 4 test runs is spent to its end. */
export function nextCall({ turn, brief }: ModelRequest): Call[] {
  const name = /The body of (\w+)/.exec(brief)?.[1];
  const code = `def ${name}(*args, **kwargs):\n    return ${++patches}\n`;
  const calls: Call[] = [
    ['read_file', { file_path: turn % 8 ? 'toolz/tests/test_itertoolz.py' : FILE }],
    ['search_code', { pattern: `\\b${name}\\(` }],
    ['read_function', { file_path: FILE, function_name: name }],
    ['submit_attempt', { code }],
  ];
  return [calls[turn % 4] as Call];
}
