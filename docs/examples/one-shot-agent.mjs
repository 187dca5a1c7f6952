// An example agent for `--agent module:FILE`. Use it with a model that cannot call tools.
// It sends the brief to the Chat Completions server whose address is in AGENT_URL, and submits the function in the
// model's reply. Then it sends the test results back to the model, and repeats until the attempt is over.
// Pass --env AGENT_URL to `eval`, so that attempts on different servers get different ids.

/** @type {import('breakpoint-workbench').Agent} */
export default async function oneShot(task) {
  const [target] = task.functions;
  if (!task.tools.some(({ name }) => name === 'submit_attempt'))
    throw new Error('It needs one named function.');
  const ask = `Reply with the whole of ${target.name}, without its docstring, in one Python code block.`;
  const messages = [{ role: 'user', content: `${task.brief}\n\n${ask}` }];
  while (!task.isOver) {
    const response = await fetch(`${process.env.AGENT_URL}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ messages, temperature: 0, max_tokens: 128 }),
      signal: task.signal,
    });
    // If we throw, the attempt is an error and not a wrong answer. The next `eval` tries it again.
    if (!response.ok) throw new Error(`The server said ${response.status}: ${await response.text()}`);
    const { choices, usage } = await response.json();
    const text = choices[0].message.content ?? '';
    task.recordTurn({
      text,
      usage: { input_tokens: usage?.prompt_tokens, output_tokens: usage?.completion_tokens },
    });
    const code = /```(?:python)?\n([\s\S]*?)(```|$)/.exec(text)?.[1] ?? text;
    const result = await task.call('submit_attempt', { code });
    messages.push(
      { role: 'assistant', content: text },
      { role: 'user', content: `${result.text}\n\n${ask}` },
    );
  }
}
