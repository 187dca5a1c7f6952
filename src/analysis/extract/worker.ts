// A worker thread. It receives batches of files, and returns the extraction of each file as JSON.
import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { codeOf, messageOf } from '../../core/errors.js';
import { type Grammar, loadGrammar } from '../../python/grammar.js';
import { extractFile, skippedFile } from './extract.js';

export interface WorkerAnswer {
  json: string;
  /** False if the machine caused the failure, not the file's content. The next analysis then tries again. */
  cacheable: boolean;
}

function answerFor(location: string, grammar: Grammar): WorkerAnswer {
  try {
    return { json: JSON.stringify(extractFile(readFileSync(location), grammar)), cacheable: true };
  } catch (error) {
    // A system error's message holds a local path, which does not belong in a stored row.
    const reason = `it could not be read (${codeOf(error) ?? messageOf(error)})`;
    return { json: JSON.stringify(skippedFile(reason)), cacheable: false };
  }
}

const grammar = await loadGrammar();
parentPort?.on('message', (locations: string[]) => {
  parentPort?.postMessage(locations.map((location) => answerFor(location, grammar)));
});
