// Breakpoint's `corruptall`. It runs import, select, corrupt with a model, and export.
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
  summary: 'Ask a model to write bugs',
  description: [
    'Ask a model to write a bug into each function in a file of problems, with the flags of ' +
      "Breakpoint's `corruptall` command. This runs `import problems`, `select`, `corrupt --method llm` " +
      'and `export`, and leaves the sets in the workspace.',
  ],
  page: 'reference/from-breakpoint.md',
  flags: [
    new Option('--input_json <file>', 'Required. The file of problems, from `cache` or `cacheall`.'),
    new Option('--cache_path <file>', 'Another name for --input_json.'),
    new Option('--output <file>', 'Required. The file to write the bugs to.'),
    new Option('--dump_file <file>', 'Another name for --output.'),
    new Option(
      '--model <name>',
      'Required. The model that writes the bugs. A name that starts with `claude` goes to Anthropic, ' +
        'and any other name goes to OpenAI or to --base-url. You can also write `openai:MODEL` or ' +
        '`anthropic:MODEL`.',
    ).makeOptionMandatory(),
    numberFlag('--num_corruptions <n>', 'How many bugs to make. Default: one for each function.'),
    numberFlag('--num_workers <n>', 'How many jobs to run at the same time. Default: the number of cores.'),
    ...modelFlags('function'),
    ...repoMapFlags(),
    sandboxFlag(),
  ],
  examples: ['corruptall --input_json p.json --output bugs.json --num_corruptions 10 --model o4-mini'],
  async run(_args, flags) {
    const input = required(
      flags.input_json ?? flags.cache_path,
      '--input_json FILE to name the file that holds the problems',
    );
    const out = required(
      flags.output ?? flags.dump_file,
      '--output FILE to name the file that the bugs are written to',
    );
    prepareOutput(out, [input, flags.from, flags.prices]);
    const [ours, theirs] = [out, input].map((path) =>
      resolve(path).slice(0, -extname(path).length || undefined),
    );
    if (ours === theirs)
      throw new InputError(
        `${out} and ${input} would keep their repositories in the same folder, so the repositories of ${input} would be replaced. Give --output another name.`,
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
