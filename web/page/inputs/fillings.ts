/** A form's values from those of a program: a card's example, or the argument of a run. */

import type { InputField } from "../../wearer";
import { asTyped, type HeldDocument, type Inputs, objectIn, takesDocuments, valueIn } from "../form/inputs";

function documentFrom(given: unknown, isSample: boolean): HeldDocument {
  const { name, text } = (typeof given === "object" ? given : { text: given }) as Record<string, unknown>;
  return { name: asTyped(name) || "document", text: asTyped(text), isSample };
}

export function inputsFrom(fields: InputField[], values: object, areSamples: boolean): Inputs {
  const given = new Map(Object.entries(values));
  function held(field: InputField, value: unknown) {
    if (field.kind === "json" && typeof value === "string") return JSON.stringify(value);
    if (!takesDocuments(field)) return asTyped(value);
    return [value].flat().flatMap((each) => (each ? documentFrom(each, areSamples) : []));
  }
  // A run's argument has every default in it, and the wearer typed none of them.
  const isNews = ({ name, default: usual }: InputField) =>
    given.get(name) != null && asTyped(given.get(name)) !== asTyped(usual);
  return Object.fromEntries(
    fields.filter(isNews).map((field) => [field.name, held(field, given.get(field.name))]),
  );
}

/** Words go where a run would put them, after what is typed there. Nothing if no field takes words. */
export function inputsInTask(fields: InputField[], task: string, typed: Inputs, areSamples: boolean) {
  const named = objectIn(task);
  if (named && Object.keys(named).every((key) => fields.some(({ name }) => name === key)))
    return inputsFrom(fields, named, areSamples);
  const first = fields.find(({ kind }) => kind === "text") ?? fields.find(takesDocuments);
  if (!first) return undefined;
  const before = first.kind === "text" ? String(valueIn(typed, first) ?? "").trimEnd() : "";
  return inputsFrom(fields, { [first.name]: before ? `${before}\n\n${task}` : task }, areSamples);
}
