// A user's own agent, loaded into this process and given our tools and budgets.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { codeOf, InputError, messageOf } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import { checkedNames } from '../../core/secrets.js';
import type { Agent } from '../interface.js';
import { moduleFiles } from '../own-files.js';
import { TOOL_PROMPTS } from '../prompts.js';
import { TOOL_OPTIONS, toolSettings } from './budgets.js';
import { type AgentKind, argumentOf } from './kind.js';
import { valuesForId } from './variables.js';

function filesOf(file: string): Map<string, string> {
  try {
    return moduleFiles(file);
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new InputError(`Cannot read the agent ${file}: ${cause}. Check the path after "module:".`);
  }
}

/**
 * The hash of each imported file. Node loads a file only once, so a second evaluation after an edit would run old code.
 */
const IMPORTED = new Map<string, string>();

async function load(file: string): Promise<Agent> {
  const [[, hash] = [], ...imports] = filesOf(file);
  for (const [path, now] of imports) {
    if ((IMPORTED.get(path) ?? now) !== now)
      throw new InputError(`${path} has changed since this program loaded it. Start the program again.`);
    IMPORTED.set(path, now);
  }
  let loaded: { default?: unknown };
  try {
    // Adding the hash to the URL makes Node load the file again if it was edited since the last evaluation.
    loaded = await import(`${pathToFileURL(resolve(file))}?${hash}`);
  } catch (error) {
    const hint = /\.[cm]?ts$/.test(file)
      ? ' To load TypeScript, use Node 22.18 or later, or compile the file first.'
      : '';
    throw new InputError(
      `Cannot load the agent ${file}: ${messageOf(error)}. It must be an ES module, such as a .mjs file.${hint}`,
    );
  }
  if (typeof loaded.default === 'function') return loaded.default as Agent;
  throw new InputError(
    `${file} has no agent, because its default export is not a function. Write: export default async function (task) { ... }`,
  );
}

export const userModule: AgentKind = {
  name: 'module',
  argument: 'FILE',
  // The user wrote the module, but a model probably wrote the code that the module submits.
  isTrusted: false,
  billing: 'reported',
  prompts: TOOL_PROMPTS,
  takes: [...TOOL_OPTIONS, 'env', 'agentVersion', 'instructions'],
  configure: (spec, options) => ({
    ...toolSettings(options),
    harness: shortHash('harness', {
      code: [...filesOf(argumentOf(spec)).values()].join(),
      values: valuesForId(checkedNames(options.env)),
    }),
  }),
  checkSetting: ({ spec }) => load(argumentOf(spec)).then(() => []),
  async run(attempt) {
    const { runModule } = await import('../run-module.js');
    return runModule(await load(argumentOf(attempt.config.spec)), attempt);
  },
};
