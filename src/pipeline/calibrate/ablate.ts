// The table of `calibrate --ablate`: the held-out AUC of each family of features, alone and left out.
import { InputError } from '../../core/errors.js';
import { type OnEvent, startTask } from '../../core/progress.js';
import { counted } from '../../core/wording.js';
import { ablator } from '../../difficulty/ablation.js';
import { NO_MIXED_FOLD } from '../../difficulty/held-out.js';
import { type Features, termsFor } from '../../difficulty/terms.js';
import { aucDifference, aucEstimate, type Estimate } from '../../stats/auc-interval.js';
import { MIN_CLUSTERS } from '../../stats/clustered-mean.js';
import { isReason, type Reason } from '../../stats/reason.js';
import { type CalibrationData, foldsOf, type Held, moreFeatures } from '../../study/calibration-data.js';
import { NO_METRICS } from '../../study/metrics.js';
import { type Notice, noticesOf } from '../../study/notices.js';

/**
 * `gain` is this row's AUC minus that of ability alone, and `difference` is the AUC of all features minus this row's.
 * Each `low` and `high` is an end of a 95% interval.
 */
type Figure = 'auc' | 'low' | 'high' | `${'gain' | 'difference'}${'' | '_low' | '_high'}`;

interface Choice {
  /** "ability alone", "size alone", "all", "only FAMILY" or "without FAMILY". */
  features: string;
  columns: string[];
}

/** The figures are for held-out problems. Those with the prefix `repo_` are for held-out repositories. */
export type AblationRow = Choice & Record<Figure | `repo_${Figure}`, number | null>;

/** Each family costs twenty fits. */
const MAX_FAMILIES = 40;

const varies = (features: Features, name: string): boolean =>
  termsFor({ [name]: features[name] ?? [] }).length > 0;

/** The lines of the function for our own problems, and the lines of the patch for imported tasks. */
async function sizeOf(data: CalibrationData): Promise<Features> {
  const { method = [], ...sizes } = await moreFeatures(data, ['method', 'code_line_count', 'patch_lines']);
  const names = new Set<string>(
    method.map((one) => (String(one).startsWith('swe-') ? 'patch_lines' : 'code_line_count')),
  );
  return Object.fromEntries(Object.entries(sizes).filter(([name]) => names.has(name) && varies(sizes, name)));
}

function choicesOf({ features, groups }: CalibrationData, size: string[], byFamily: boolean): Choice[] {
  const all = Object.keys(features).filter((name) => varies(features, name));
  const families = groups
    .map((group) => ({
      name: group.name,
      own: all.filter((name) => group.features.some((one) => one.name === name)),
    }))
    .filter(({ own }) => own.length > 0);
  if (families.length === 0)
    throw new InputError(`Cannot use --ablate: ${NO_METRICS}. Name other features with --features.`);
  if (byFamily && families.length > MAX_FAMILIES)
    throw new InputError(
      `--ablate compares at most ${MAX_FAMILIES} families, and --features gives ${families.length}. To make one family of all the columns whose names start alike, write their start and a star, as in "embedding_*".`,
    );
  // A single family would only repeat the rows "all" and "ability alone".
  const compared = byFamily && families.length > 1 ? families : [];
  return [
    { features: 'ability alone', columns: [] },
    ...(size.length ? [{ features: 'size alone', columns: size }] : []),
    { features: 'all', columns: all },
    ...compared.map(({ name, own }) => ({ features: `only ${name}`, columns: own })),
    ...compared.map(({ name, own }) => ({
      features: `without ${name}`,
      columns: all.filter((column) => !own.includes(column)),
    })),
  ];
}

type Estimates = Record<'auc' | 'gain' | 'difference', Estimate>;

function estimatesOf(
  data: CalibrationData,
  choices: Choice[],
  held: Held,
  seed: number,
  onEvent: OnEvent,
): { rows: Estimates[]; clusters: number } | Reason {
  const split = foldsOf(data, held, seed);
  if (isReason(split)) return split;
  const partsOf = ablator(data, split.folds, split.labels);
  const ability = partsOf([]);
  if (ability.length === 0) return NO_MIXED_FOLD;
  const all = partsOf(choices.find(({ features }) => features === 'all')?.columns ?? [], data.foldStart);
  const advance = startTask(onEvent, `Comparing features on held-out ${held}`, choices.length);
  const rows = choices.map(({ features, columns }) => {
    // The shipped weights belong together, so a model of one family starts from nothing.
    const own = partsOf(columns, /^(all$|without )/.test(features) ? data.foldStart : undefined);
    advance();
    return { auc: aucEstimate(own), gain: aucDifference(own, ability), difference: aucDifference(all, own) };
  });
  return { rows, clusters: ability.length };
}

function figuresOf(row: Estimates | undefined, prefix: string): [string, number | null][] {
  return (['auc', 'gain', 'difference'] as const).flatMap((name): [string, number | null][] => {
    const start = name === 'auc' ? prefix : `${prefix}${name}_`;
    return [
      [`${prefix}${name}`, row?.[name].value ?? null],
      [`${start}low`, row?.[name].low ?? null],
      [`${start}high`, row?.[name].high ?? null],
    ];
  });
}

const tooFew = (held: string, count: string): string =>
  `The AUCs on held-out ${held} have no intervals, because they rest on ${count}, and at least ${MIN_CLUSTERS} are needed.`;

/** Without `byFamily`, the only rows are ability alone, size alone, and all features. */
export async function ablate(
  data: CalibrationData,
  seed: number,
  { byFamily = true, onEvent = () => {} }: { byFamily?: boolean; onEvent?: OnEvent } = {},
): Promise<{ rows: AblationRow[]; notices: Notice[] }> {
  const size = await sizeOf(data);
  const choices = choicesOf(data, Object.keys(size), byFamily);
  const withSize = { ...data, features: { ...data.features, ...size } };
  const problems = estimatesOf(withSize, choices, 'tasks', seed, onEvent);
  if (isReason(problems))
    throw new InputError(`Cannot use --ablate: ${problems.reason}. Evaluate more problems.`);
  const repos = estimatesOf(withSize, choices, 'repositories', seed, onEvent);
  return {
    rows: choices.map(
      (choice, at) =>
        ({
          features: choice.features,
          ...Object.fromEntries(figuresOf(problems.rows[at], '')),
          ...Object.fromEntries(figuresOf(isReason(repos) ? undefined : repos.rows[at], 'repo_')),
          columns: choice.columns,
        }) as AblationRow,
    ),
    notices: noticesOf(
      [
        'weak_evidence',
        problems.clusters < MIN_CLUSTERS &&
          tooFew('problems', `${counted(problems.clusters, 'group')} of problems that share functions`),
      ],
      [
        'weak_evidence',
        isReason(repos)
          ? `There are no AUCs on held-out repositories, because ${repos.reason}.`
          : repos.clusters < MIN_CLUSTERS &&
            tooFew('repositories', counted(repos.clusters, 'repository', 'repositories')),
      ],
      [
        'left_out',
        Object.keys(size).length === 0 &&
          'There is no row for size alone, because the problems have no code_line_count that varies.',
      ],
    ),
  };
}
