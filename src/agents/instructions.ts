// The user's own text for the brief.
import { InputError } from '../core/errors.js';
import { certainSecrets } from '../core/secrets.js';
import { readUserText } from '../core/text.js';
import { counted } from '../core/wording.js';

/** The text is stored with every attempt, and sent with every request to a model. */
const MAX_CHARACTERS = 50_000;

/** Space around the text is dropped, so that an editor's last line break does not make another agent. */
export function readInstructions(file: string): string {
  const text = readUserText(file).trim();
  if (text === '')
    throw new InputError(`${file} is empty. Write your instructions in it, or leave out --instructions.`);
  if (text.length > MAX_CHARACTERS)
    throw new InputError(
      `${file} has ${counted(text.length, 'character')}, and --instructions takes at most ${MAX_CHARACTERS.toLocaleString('en-US')}. Shorten the text.`,
    );
  if (certainSecrets(text).length > 0)
    throw new InputError(
      `${file} holds a password or key, which would be stored with the run. Take it out of the file.`,
    );
  return text;
}
