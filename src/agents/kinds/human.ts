import { InputError } from '../../core/errors.js';
import { FEEDBACK_PROMPTS } from '../prompts.js';
import { testBudgetOf } from './budgets.js';
import type { AgentKind } from './kind.js';

/** A person who works in a folder. The optional name distinguishes several people. */
export const human: AgentKind = {
  name: 'human',
  argument: '[NAME]',
  isTrusted: true,
  isInteractive: true,
  prompts: FEEDBACK_PROMPTS,
  takes: ['testBudget', 'agentVersion', 'instructions'],
  configure: (_spec, options) => ({ test_budget: testBudgetOf(options) }),
  run() {
    throw new InputError(
      'An attempt by a person cannot run as a job. Use "breakpoint human" to make the attempt.',
    );
  },
};
