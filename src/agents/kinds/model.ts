// A language model that works through our tools. Each provider is a kind.
import { checkKey, configureModel, MODEL_OPTIONS, openModel, PROVIDERS } from '../../models/models.js';
import { writeToolBrief } from '../brief.js';
import { runModel } from '../model-loop.js';
import { PROMPTS, TOOL_PROMPTS } from '../prompts.js';
import { withToolkit } from '../toolkit.js';
import { TOOL_OPTIONS, toolSettings } from './budgets.js';
import type { AgentKind } from './kind.js';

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
      return runModel(model, attempt, { ...kit, system: PROMPTS.system, brief });
    });
  },
}));
