// Each field of a record or a job declares what it refers to. These declarations tell us which blobs `clean` must keep,
// which records `remove` must delete, and which records a worker needs.
import { z } from 'zod';

/**
 * What a field can refer to: a kind of record, a blob, a name that several records share, or a `source`, which is a
 * snapshot with its layout.
 */
export type Referent =
  | 'repo'
  | 'analysis'
  | 'environment'
  | 'trace'
  | 'screening'
  | 'mutant_screening'
  | 'candidate'
  | 'attempt'
  | 'blob'
  | 'source'
  | `${'repo' | 'set' | 'run'} name`;

export interface Reference {
  kind: Referent;
  id: string;
  /** If true, removing the record also removes the thing that it refers to. */
  isOwned?: boolean | undefined;
}

interface Declaration {
  refersTo?: Referent;
  isOwned?: boolean;
  /** The schema of the JSON in the blob. */
  holds?: z.ZodType;
  /** For a whole record that refers to something by an id that is not one of its fields. */
  idIn?(record: never): string;
}

const DECLARED = z.registry<object>();

export function referring<S extends z.ZodType>(schema: S, declaration: Declaration): S {
  const copy = schema.clone();
  DECLARED.add(copy as z.ZodType, declaration);
  return copy;
}

export const owned = <S extends z.ZodType>(schema: S): S => referring(schema, { isOwned: true });

export type ReferenceFinder = (
  value: unknown,
  readBlob?: (hash: string) => Buffer,
  found?: Reference[],
) => Reference[];
type SchemaPart = [schema: z.ZodType, valuesIn: (value: never) => unknown[]];

function partsOf(schema: z.ZodType): SchemaPart[] {
  const itself = (inner: unknown): SchemaPart => [inner as z.ZodType, (value) => [value]];
  if (schema instanceof z.ZodObject)
    return Object.entries(schema.shape).map(([name, field]) => [field, (value) => [value[name]]]);
  if (schema instanceof z.ZodArray) return [[schema.element as z.ZodType, (list) => list]];
  if (schema instanceof z.ZodRecord) return [[schema.valueType as z.ZodType, Object.values]];
  if (schema instanceof z.ZodUnion) return schema.options.map(itself);
  return schema instanceof z.ZodOptional || schema instanceof z.ZodNullable ? [itself(schema.unwrap())] : [];
}

/**
 * Returns a function that finds the references of the wanted kinds, or undefined if the schema cannot hold any.
 * The function reads only the fields that can hold such a reference. With `readBlob`, it also reads blobs that can.
 */
export function referenceFinder(
  schema: z.ZodType,
  isWanted: (kind: Referent) => boolean,
): ReferenceFinder | undefined {
  const { refersTo, isOwned, holds, idIn = String } = (DECLARED.get(schema) ?? {}) as Declaration;
  const kind = refersTo && isWanted(refersTo) ? refersTo : undefined;
  const inBlob = holds && referenceFinder(holds, isWanted);
  const parts = partsOf(schema).flatMap(([part, valuesIn]) => {
    const find = referenceFinder(part, isWanted);
    return find ? { find, valuesIn } : [];
  });
  if (!kind && !inBlob && parts.length === 0) return undefined;
  return (value, readBlob, found = []) => {
    if (value === null || value === undefined) return found;
    if (kind) found.push({ kind, id: idIn(value as never), isOwned });
    if (inBlob && readBlob) inBlob(JSON.parse(readBlob(value as string).toString()), readBlob, found);
    for (const { find, valuesIn } of parts)
      for (const part of valuesIn(value as never)) find(part, readBlob, found);
    return found;
  };
}
