import { z } from 'zod';
import { isRecord } from '@/lib/core/collections';
import type { FieldError } from './problem';

const LONGEST_NAME = 100;

function unwrap(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodPipe) return unwrap(schema.in);
  const { def } = schema._zod;
  return 'innerType' in def ? unwrap(def.innerType as z.core.$ZodType) : schema;
}

export function fieldsOf(schema: z.ZodType): string[] {
  const inner = unwrap(schema);
  return inner instanceof z.ZodObject ? Object.keys(inner.shape) : [];
}

export function unknownName(noun: 'field' | 'parameter', name: string, known: string[], prefix = ''): FieldError {
  const choice = known.length > 0 ? `Valid ${noun}s: ${known.join(', ')}.` : `This request takes no ${noun}s.`;
  return { field: prefix + name.slice(0, LONGEST_NAME).toWellFormed(), message: `Unknown ${noun}. ${choice}` };
}

/** The fields that `schema` would drop without a word, at any depth. A loose object leaves its own to the handler. */
export function unknownFields(schema: z.core.$ZodType, value: unknown, prefix = ''): FieldError[] {
  const inner = unwrap(schema);
  if (inner instanceof z.ZodArray && Array.isArray(value)) {
    return value.flatMap((item, index) => unknownFields(inner.element, item, `${prefix}${index}.`));
  }
  if (inner instanceof z.ZodRecord && isRecord(value)) {
    return Object.entries(value).flatMap(([name, item]) => unknownFields(inner.valueType, item, `${prefix}${name}.`));
  }
  if (!(inner instanceof z.ZodObject && isRecord(value))) return [];
  const known = Object.keys(inner.shape);
  const isLoose = inner.def.catchall instanceof z.ZodUnknown;
  return Object.entries(value).flatMap(([name, part]) => {
    if (known.includes(name)) return unknownFields(inner.shape[name], part, `${prefix}${name}.`);
    return isLoose ? [] : [unknownName('field', name, known, prefix)];
  });
}
