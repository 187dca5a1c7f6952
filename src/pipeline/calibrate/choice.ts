// Chooses the stored calibration that predicts an agent's solve rate. The latest calibration may be unsuitable, because
// it may have been fitted to other attempts or another outcome.
import { InputError } from '../../core/errors.js';
import { canonicalJson } from '../../core/hash.js';
import type { Stored } from '../../schema/subjects.js';
import { revisionsOf } from '../../store/revisions.js';
import { describe } from '../../study/expressions.js';
import { availableIn } from '../../study/problem-features.js';
import { CONFIGURATION, resolveName } from '../../study/solvers.js';
import type { Results } from '../../study/study.js';
import { notify, type Stage } from '../stage.js';

type Calibration = Stored<'calibration'>;

/** A filter on these columns only selects training data. A filter on others, such as size or cost, biases the model. */
const WHO_AND_WHERE = ['repo', 'set_name', 'run', 'agent', 'solver', ...CONFIGURATION];

const flagsOf = ({ settings: { outcome, errors, where, set } }: Calibration): string =>
  [
    outcome !== 'solved' && `--outcome ${JSON.stringify(outcome)}`,
    errors === 'fail' && '--errors fail',
    where !== null && `--where ${JSON.stringify(where)}`,
    set !== null && `--set ${JSON.stringify(set)}`,
  ]
    .filter(Boolean)
    .join(' and ');

export async function calibrationFor(
  stage: Stage,
  { index, solvers }: Results,
  name: string,
): Promise<Calibration> {
  const all = revisionsOf(stage.workspace, 'calibration');
  const [latest] = all;
  if (!latest)
    throw new InputError(
      '--target-solve-rate needs a model of difficulty. Run "breakpoint calibrate" first.',
    );
  const wanted = resolveName(solvers.all, name).found.flatMap(({ runs }) => runs);
  await index.run(
    `CREATE OR REPLACE TEMP VIEW who_and_where AS SELECT ${WHO_AND_WHERE.join(', ')} FROM all_attempts`,
  );
  const relation = await describe(index, 'who_and_where');
  const usable: Calibration[] = [];
  for (const calibration of all) {
    const { outcome, errors, where } = calibration.settings;
    const isSound =
      outcome === 'solved' &&
      errors !== 'fail' &&
      (where === null || (await availableIn(relation, [String(where)])).length > 0);
    if (isSound && calibration.solvers.some(({ runs }) => runs.some((run) => wanted.includes(run))))
      usable.push(calibration);
  }
  const featuresOf = (one: Calibration | undefined): string => canonicalJson(one?.settings.features);
  const chosen =
    usable.find((one) => !flagsOf(one) && featuresOf(one) === featuresOf(usable[0])) ?? usable[0];
  const made = `The latest calibration was made ${flagsOf(latest) ? `with ${flagsOf(latest)}` : 'without these attempts'}`;
  if (!chosen)
    throw new InputError(
      `${made}, so it does not predict the solve rate of ${JSON.stringify(name)}. Run "breakpoint calibrate" with no filter or --outcome.`,
    );
  if (chosen !== latest)
    notify(stage, `${made}, so the calibration from ${chosen.created_at} is used instead.`);
  if (flagsOf(chosen))
    notify(stage, `The prediction is based only on the attempts that match ${flagsOf(chosen)}.`);
  return chosen;
}
