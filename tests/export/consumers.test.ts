// The exports, read by their consumers' own packages from PyPI.
import { execFileSync } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { importResults } from '../../src/index.js';
import { findInterpreter } from '../../src/repos/environment/interpreter.js';
import { findProgram } from '../../src/sandbox/programs.js';
import { exportedShop } from '../support/exported-shop.js';
import { newFolder, newPath } from '../support/folders.js';

const { rows, make, exported } = exportedShop();
const uv = findProgram('uv');
// uv stops at a pyenv shim whose version is not active, which our own search sees through.
const PYTHON = await findInterpreter('3.12').then(
  ({ executable }) => executable,
  () => '>=3.12',
);
const SLOW = { tags: ['slow'] };
const TOOLS = process.env.BREAKPOINT_TOOLS_PYTHON;
const withUv = test.skipIf(!uv && !process.env.CI);
const problems = async () =>
  (await rows("SELECT problem_id FROM problems WHERE set_name = 'mixed' ORDER BY 1")).map(
    ({ problem_id }) => problem_id,
  );

/** The script's last line of output is JSON. With no requirement, it runs in the Python that has CI's tools. */
function python(requirement: string | null, script: string, ...args: string[]) {
  const env = {
    ...process.env,
    HF_HUB_OFFLINE: '1',
    HF_HOME: newPath(),
    LITELLM_LOCAL_MODEL_COST_MAP: 'True',
    UV_PYTHON_DOWNLOADS: 'never',
  };
  const [program, ...command] = requirement
    ? [uv, 'run', '--quiet', '--no-project', '--python', PYTHON, '--with', requirement, 'python']
    : [TOOLS];
  return JSON.parse(
    execFileSync(program, [...command, '-c', script, ...args], { env, cwd: newFolder({}) })
      .toString()
      .trim()
      .split('\n')
      .at(-1),
  );
}

beforeAll(make);

withUv('harbor parses every task (needs uv and Python 3.12)', SLOW, async () => {
  const script = `import json, pathlib, sys
from harbor.models.task.task import Task
folders = [folder for folder in pathlib.Path(sys.argv[1]).iterdir() if Task.is_valid_dir(folder)]
print(json.dumps(sorted(Task(folder).config.metadata["problem_id"] for folder in folders)))`;
  expect(python('harbor==0.26.0', script, await exported('harbor'))).toEqual(await problems());
});

test.skipIf(!TOOLS && !process.env.CI)(
  'datasets loads the same rows from the card, the Parquet file and the JSON Lines (needs BREAKPOINT_TOOLS_PYTHON)',
  async () => {
    const script = `import datasets, json, sys
folder = sys.argv[1]
loads = [datasets.load_dataset(folder), *(datasets.load_dataset(kind, data_files=f"{folder}/instances.{end}") for kind, end in [("parquet", "parquet"), ("json", "jsonl")])]
print(json.dumps([one["train"].to_list() for one in loads], default=str))`;
    const [card, parquet, lines] = python(null, script, await exported('swe-smith'));
    expect(card.map(({ instance_id }) => instance_id)).toEqual(await problems());
    expect([parquet, lines]).toEqual([card, card]);
  },
);

withUv(
  "a log that today's Inspect wrote for its mock model has its score here (needs uv and Python 3.12)",
  SLOW,
  async () => {
    const script = `import json
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
def reply(*_):
    output = ModelOutput.from_content("mockllm", "yes")
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output
task = Task(dataset=[Sample(input="?", target=target) for target in ["yes", "no", "yes"]], scorer=includes(), epochs=2)
model = get_model("mockllm/model", custom_outputs=reply)
print(json.dumps([eval(task, model=model, display="none", log_format=kind)[0].location for kind in ["eval", "json"]]))`;
    const { files } = await importResults({
      workspace: newPath(),
      files: python('inspect-ai==0.3.298', script),
    });
    expect(files).toMatchObject([
      { attempts: 6, solved: 4 },
      { attempts: 6, solved: 4 },
    ]);
  },
);
