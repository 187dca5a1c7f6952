// Reads the items of --features. Each item becomes one named group of features, which an ablation treats as a family.
import { InputError } from '../core/errors.js';
import { FAMILIES, MODEL_FEATURES } from '../difficulty/features/families.js';
import { type Expression, expressionIn, expressionsIn, type Relation, splitList } from './expressions.js';
import { varying } from './metrics.js';

export interface FeatureGroup {
  name: string;
  features: Expression[];
}

const DEFAULT = 'default';

/** The default features of each family. */
const BUILT_IN = new Map<string, string[]>(
  FAMILIES.map(({ name, columns }) => [
    name,
    Object.keys(columns).filter((one) => MODEL_FEATURES.includes(one)),
  ]),
);
const CATEGORIES = new Map([
  ['method', ['method', 'mutator']],
  ['repo', ['repo']],
]);

async function groupsOf(relation: Relation, item: string, flag: string): Promise<FeatureGroup[]> {
  const group = async (name: string, columns: string[]): Promise<FeatureGroup> => ({
    name,
    features: await expressionsIn(relation, columns, flag),
  });
  const family = relation.columns.has(item) ? undefined : BUILT_IN.get(item);
  if (family) return [await group(item, family)];
  if (item === DEFAULT) {
    const usable = await varying(relation, MODEL_FEATURES);
    const groups: FeatureGroup[] = [];
    for (const [name, columns] of [...BUILT_IN, ...CATEGORIES])
      groups.push(
        await group(
          name,
          columns.filter((one) => usable.includes(one)),
        ),
      );
    return groups;
  }
  const prefix = /^(\w+)\*$/.exec(item)?.[1]?.toLowerCase();
  if (prefix === undefined) {
    const expression = await expressionIn(relation, item, flag);
    return [{ name: expression.name, features: [expression] }];
  }
  const columns = [...relation.columns.keys()].filter((name) => name.startsWith(prefix));
  if (columns.length === 0)
    throw new InputError(
      `${flag} cannot use ${JSON.stringify(item)}, because no column of problems starts with ${prefix}. "breakpoint sql schema" lists the columns.`,
    );
  return [await group(item, columns)];
}

export const wantsDefault = (given: readonly string[] | undefined): boolean =>
  !given?.length || splitList(given).includes(DEFAULT);

/** An item is a column, a SQL expression, a family, `default`, or the start of some columns' names followed by `*`. */
export async function featureGroups(
  relation: Relation,
  given: readonly string[] | undefined,
  flag: string,
): Promise<FeatureGroup[]> {
  const groups = new Map<string, FeatureGroup>();
  for (const item of given?.length ? splitList(given) : [DEFAULT]) {
    for (const { name: wanted, features } of await groupsOf(relation, item, flag)) {
      // A user's own column can have the name of a family.
      const name =
        features.some((one) => one.name === wanted) && BUILT_IN.has(wanted) ? `column ${wanted}` : wanted;
      if (features.length > 0 && !groups.has(name)) groups.set(name, { name, features });
    }
  }
  return [...groups.values()];
}
