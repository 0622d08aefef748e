/** Shares out the files that were dropped on an open hermit, between its task or inputs and its data. */

import type { OpenDraft } from "./draft";
import { takesDocuments } from "./inputs";
import { placeDocuments } from "./inputs-door";

const NEVER_DATA = /\.(pdf|docx?|odt|rtf|md|markdown|x?html?)$/i;
const EITHER = /\.te?xt$/i;

export function giveToForm(draft: OpenDraft, files: File[], onTask: boolean) {
  const { sheet, settings } = draft;
  const isDocument = ({ name }: File) =>
    !sheet.capabilities.includes("query") || NEVER_DATA.test(name) || (onTask && EITHER.test(name));
  const [documents, data] = [files.filter(isDocument), files.filter((file) => !isDocument(file))];
  if (documents.length && sheet.inputs.some(takesDocuments)) placeDocuments(draft, documents);
  else if (documents.length) draft.file.read(documents);
  if (data.length) settings.data.add(data);
}
