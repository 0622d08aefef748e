/** What a form holds for a card's named inputs. Python reads it: here, each is text or documents. */

import type { InputField } from "../../wearer";

export interface HeldDocument {
  name: string;
  text: string;
  warnings?: string[];
  pages?: number | null;
  /** From a card's example or a run that is not private, and unchanged. */
  isSample?: boolean;
  isEdited?: boolean;
}

export type Value = string | HeldDocument[];
/** By name. It is replaced at each change, and never edited. */
export type Inputs = Readonly<Record<string, Value>>;

export const takesDocuments = ({ kind }: InputField) => kind === "document" || kind === "documents";

export const isGiven = (value: Value = "") =>
  typeof value === "string" ? Boolean(value.trim()) : value.some(({ text }) => text.trim());

/** Nothing for a value of the wrong sort, as a link or an earlier version of the hermit may leave. */
export function valueIn(inputs: Inputs, field: InputField) {
  const value = Object.hasOwn(inputs, field.name) ? inputs[field.name] : undefined;
  return Array.isArray(value) === takesDocuments(field) ? value : undefined;
}

/** As the option `inputs`. */
export const givenIn = (inputs: Inputs, fields: InputField[]): Inputs =>
  Object.fromEntries(
    fields.flatMap((field) => {
      const value = valueIn(inputs, field);
      if (!value || !isGiven(value)) return [];
      return [[field.name, typeof value === "string" ? value : value.filter((each) => isGiven([each]))]];
    }),
  );

export const holdsOwnDocument = (inputs: Inputs) =>
  Object.values(inputs).some(
    (value) => Array.isArray(value) && isGiven(value.filter((each) => !each.isSample)),
  );

/** A program's value, as a person would type it. */
export const asTyped = (value: unknown) =>
  typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? "");

export function objectIn(json: string): Record<string, unknown> | undefined {
  try {
    const parsed = JSON.parse(json);
    return typeof parsed === "object" && parsed && !Array.isArray(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
