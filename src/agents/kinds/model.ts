// A language model that works through our tools. Each provider is a kind.
import { InputError } from '../../core/errors.js';
import { checkKey, configureModel, MODEL_OPTIONS, openModel, PROVIDERS } from '../../models/models.js';
import type { Attempt } from '../attempt.js';
import { writeToolBrief } from '../brief.js';
import type { StopReason } from '../episode.js';
import { runModel } from '../model-loop.js';
import { PROMPTS, TOOL_PROMPTS } from '../prompts.js';
import { withToolkit } from '../toolkit.js';
import { submitFiles } from '../tools/submission.js';
import { TOOL_OPTIONS, toolSettings } from './budgets.js';
import type { AgentKind } from './kind.js';

/** Before its budget ends, a model is given a last call to submit its work. These endings come with no such warning. */
const SUDDEN_ENDINGS: StopReason[] = ['context_full', 'refused', 'blocked'];

/** Submits the edits that the model saved. If they do not compile, its last submission counts. */
async function submitSavedWork(attempt: Attempt): Promise<void> {
  const hasEdits = attempt.tree.changesSince(attempt.corrupted).some((path) => path.endsWith('.py'));
  if (!hasEdits || !attempt.hasUnsubmittedWork) return;
  const result = await submitFiles(attempt).catch((error: unknown) => {
    if (error instanceof InputError) return error.message;
    throw error;
  });
  const text = `The model could not go on, so the workbench tried to submit its saved edits.\n\n${result}`;
  attempt.transcript.push({ role: 'user', text });
}

export const MODEL_KINDS: AgentKind[] = PROVIDERS.map(({ name, apis }) => ({
  name,
  argument: 'MODEL',
  isTrusted: false,
  billing: 'priced',
  prompts: [...TOOL_PROMPTS, 'system', 'noToolCall'],
  takes: [
    ...MODEL_OPTIONS.filter((option) => option !== 'api' || Object.keys(apis).length > 1),
    ...TOOL_OPTIONS,
    'agentVersion',
    'instructions',
  ],
  configure: (spec, options) => ({ ...configureModel(spec, options), ...toolSettings(options) }),
  checkReady: checkKey,
  async run(attempt, { endpoint, price, served_model }) {
    const model = await openModel(
      { ...attempt.config, base_url: endpoint },
      price,
      attempt.shown.signal,
      served_model,
    );
    return withToolkit(attempt, async (kit) => {
      const brief = await writeToolBrief(attempt, kit.submit.schema.name);
      const ending = await runModel(model, attempt, {
        ...kit,
        system: PROMPTS.system,
        brief,
        makesRoom: attempt.traits.length > 0,
      });
      if (SUDDEN_ENDINGS.includes(ending)) await submitSavedWork(attempt);
      return ending;
    });
  },
}));
