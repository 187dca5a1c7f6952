// Breakpoint's `corruptall`: import, select, corrupt by a model and export in one.
import { extname, resolve } from 'node:path';
import { Option } from 'commander';
import { InputError } from '../../core/errors.js';
import { type CorruptOptions, corrupt, exportSet, type ImportProblemsOptions, select } from '../../index.js';
import { prepareOutput } from '../../store/outputs.js';
import { defineCommand, stageOf } from '../command.js';
import { describeExport } from '../commands/export.js';
import { repoMapFlags } from '../commands/import.js';
import { corruptOutput } from '../corrupt-text.js';
import { numberFlag, sandboxFlag } from '../flags.js';
import { modelFlags } from '../model-flags.js';
import { countOf, importedSet, required, setNameFor, specOf } from './shared.js';

interface CorruptAllFlags extends CorruptOptions, Pick<ImportProblemsOptions, 'from'> {
  model: string;
  repo?: Record<string, string>;
  input_json?: string;
  cache_path?: string;
  output?: string;
  dump_file?: string;
  num_corruptions?: number;
  num_workers?: number;
}

export const corruptAllCommand = defineCommand<CorruptAllFlags>({
  usage: 'corruptall',
  summary: "have a model write a bug into each function of a file, as Breakpoint's command does",
  flags: [
    new Option('--input_json <file>', 'the problems, from cache or cacheall'),
    new Option('--cache_path <file>', 'the same'),
    new Option('--output <file>', 'where the bugs go'),
    new Option('--dump_file <file>', 'the same'),
    new Option('--model <name>', 'the model').makeOptionMandatory(),
    numberFlag('--num_corruptions <n>', 'bugs to make (default: one for each function)'),
    numberFlag('--num_workers <n>', 'as --jobs'),
    ...modelFlags(),
    ...repoMapFlags(),
    sandboxFlag(),
  ],
  examples: ['corruptall --input_json p.json --output bugs.json --num_corruptions 10 --model o4-mini'],
  async run(_args, flags) {
    const input = required(flags.input_json ?? flags.cache_path, '--input_json FILE, with the problems');
    const out = required(flags.output ?? flags.dump_file, '--output FILE, where the bugs go');
    prepareOutput(out, [input, flags.from, flags.prices]);
    const [ours, theirs] = [out, input].map((path) =>
      resolve(path).slice(0, -extname(path).length || undefined),
    );
    if (ours === theirs)
      throw new InputError(
        `The repositories of ${out} would replace those of ${input}. Give --output another name.`,
      );
    const stage = { ...stageOf({ ...flags, jobs: flags.num_workers }), sandbox: flags.sandbox };
    const imported = await importedSet({
      ...stage,
      files: [input],
      repos: flags.repo,
      from: flags.from,
      asRemovals: true,
    });
    const [model, perBin] = [specOf(flags.model), countOf(flags.num_corruptions)];
    const set = setNameFor(out, [imported.set, imported.files[0]?.problems, model, perBin]);
    const sql = 'SELECT DISTINCT function_id FROM problems WHERE set_name = $set';
    await select({ ...stage, set, sql, params: { set: imported.set }, perBin });
    const made = await corrupt({ ...flags, ...stage, set, method: 'llm', model });
    const output = corruptOutput(made);
    const failures = [...imported.failures, ...made.failures];
    if (made.problems === 0)
      return {
        ...output,
        failures,
        problem: output.problem ?? `No bug was accepted, so ${out} was not written.`,
      };
    const exported = await exportSet({ ...stage, set, format: 'breakpoint', out });
    return {
      ...output,
      failures,
      data: { ...made, ...exported },
      text: async () => (await output.text()) + describeExport(exported),
    };
  },
});
