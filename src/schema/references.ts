// What a record or a job refers to. Each field declares that itself. From it we know which blobs `clean` must keep,
// which records `remove` must delete, and which records a worker needs.
import { z } from 'zod';

/** A kind of record, a blob, a name that several records share, or `source`: a snapshot with its layout. */
export type Referent =
  | 'repo'
  | 'analysis'
  | 'environment'
  | 'trace'
  | 'screening'
  | 'candidate'
  | 'attempt'
  | 'blob'
  | 'source'
  | `${'repo' | 'set' | 'run'} name`;

export interface Reference {
  kind: Referent;
  id: string;
  /** What it names is removed together with the record that refers to it. */
  isOwned?: boolean | undefined;
}

interface Declaration {
  refersTo?: Referent;
  isOwned?: boolean;
  /** The JSON in the blob. */
  holds?: z.ZodType;
  /** For a whole record: a reference that is not one of its fields. */
  implies?(record: never): Reference;
}

const DECLARED = z.registry<object>();

export function referring<S extends z.ZodType>(schema: S, declaration: Declaration): S {
  const copy = schema.clone();
  DECLARED.add(copy as z.ZodType, declaration);
  return copy;
}

export const owned = <S extends z.ZodType>(schema: S): S => referring(schema, { isOwned: true });

/** Without it, the content of blobs is not followed. */
type ReadBlob = ((hash: string) => Buffer) | undefined;
type Finder = (value: unknown, found: Reference[], readBlob: ReadBlob) => void;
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

/** Undefined where nothing in the schema refers to anything, so that long lists of plain values are never read. */
function finderOf(schema: z.ZodType): Finder | undefined {
  const { refersTo, isOwned, holds, implies } = (DECLARED.get(schema) ?? {}) as Declaration;
  const inBlob = holds && finderOf(holds);
  const parts = partsOf(schema).flatMap(([part, valuesIn]) => {
    const find = finderOf(part);
    return find ? { find, valuesIn } : [];
  });
  if (!refersTo && !implies && parts.length === 0) return undefined;
  return (value, found, readBlob) => {
    if (value === null || value === undefined) return;
    if (refersTo) found.push({ kind: refersTo, id: value as string, isOwned });
    if (implies) found.push(implies(value as never));
    if (inBlob && readBlob) inBlob(JSON.parse(readBlob(value as string).toString()), found, readBlob);
    for (const { find, valuesIn } of parts)
      for (const part of valuesIn(value as never)) find(part, found, readBlob);
  };
}

const finders = new Map<z.ZodType, Finder | undefined>();

export function referencesIn(schema: z.ZodType, value: object, readBlob?: ReadBlob): Reference[] {
  if (!finders.has(schema)) finders.set(schema, finderOf(schema));
  const found: Reference[] = [];
  finders.get(schema)?.(value, found, readBlob);
  return found;
}
