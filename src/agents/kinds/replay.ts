// Grades an answer that was made elsewhere. In a stored spec, the name of the answer's author takes the place of FILE.
import { InputError } from '../../core/errors.js';
import { unfenced } from '../../core/markdown.js';
import { withPatch } from '../../grading/apply-patch.js';
import { withBody } from '../../python/body.js';
import type { AnswerPart } from '../../schema/agent.js';
import type { Attempt } from '../attempt.js';
import { outsideTurn } from '../episode.js';
import { withFunction } from '../tools/submission.js';
import type { AgentKind } from './kind.js';

async function apply(attempt: Attempt, part: AnswerPart): Promise<void> {
  const { tree } = attempt;
  if (part.text.trim() === '') throw new InputError('The answer is empty.');
  const text = unfenced(part.text);
  if (part.form === 'patch') {
    attempt.tree = withPatch(tree, text);
    return;
  }
  const code = part.form === 'body' ? await withBody(tree.read(part.path), part, text) : text;
  attempt.tree = tree.with(part.path, (await withFunction(attempt, part.path, part, code)).content);
}

export const replay: AgentKind = {
  name: 'replay',
  argument: 'FILE',
  isTrusted: false,
  takes: ['agentVersion', 'encoding'],
  configure: () => ({}),
  async run(attempt, { answer = [] }) {
    let isApplied = true;
    for (const part of answer) {
      attempt.transcript.push(outsideTurn(part.text, 'stop', 0, null));
      await apply(attempt, part).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        attempt.notes.add(error.message.split('\nNothing was submitted')[0] as string);
        isApplied = false;
      });
    }
    await attempt.settle(attempt.tree);
    return isApplied ? 'finished' : 'not_applied';
  },
};
