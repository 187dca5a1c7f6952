import { onTestFinished } from 'vitest';
import { type ModelRequest, type Script, startScriptedServer } from './scripted-server.js';

export type { Call } from './model-wire.js';
export type { ModelRequest, Script, ScriptedReply } from './scripted-server.js';

/** A model's server on loopback whose replies come from `script`. It closes with the test. */
export async function scriptedModel(script: Script): Promise<{ baseUrl: string; requests: ModelRequest[] }> {
  const requests: ModelRequest[] = [];
  const { baseUrl, close } = await startScriptedServer((request) => {
    requests.push(request);
    return script(request);
  });
  onTestFinished(close);
  return { baseUrl, requests };
}
