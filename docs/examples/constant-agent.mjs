// An agent for `--agent module:FILE`. It makes the named function return one constant after another, which shows
// how many problems need no real code. A model's client would go where the constants are chosen.

const CONSTANTS = ['None', 'True', 'False', '0', '""', '[]', '{}'];

/** @type {import('breakpoint-workbench').Agent} */
export default async function tryConstants(task) {
  const [target] = task.functions;
  if (task.functions.length !== 1) return;
  const read = await task.call('read_function', { file_path: target.path, function_name: target.name });
  // A removed body is a last `pass`. The answer goes on with a line about the budget.
  const head = /^[\s\S]*\s(?=pass\n)/.exec(read.text)?.[0];
  for (const constant of CONSTANTS) {
    if (head === undefined || task.isOver) return;
    task.recordTurn({ text: `Trying ${constant}.`, usage: { cost: 0 } });
    await task.call('submit_attempt', { code: `${head}return ${constant}\n` });
  }
}
