import type { ModelConfig } from '../../schema/agent.js';
import type { OpenExchange } from '../model.js';

export interface Provider {
  /** The word before the colon in a spec. */
  name: string;
  title: string;
  url: string;
  keyVariable: string;
  urlVariable: string;
  efforts: readonly string[];
  /** For each API, a function that loads its SDK. */
  apis: Record<string, () => Promise<{ openExchange: OpenExchange }>>;
  /** Refuses what this provider cannot do, and fills in its API and its defaults. */
  settle(config: ModelConfig): ModelConfig;
}
