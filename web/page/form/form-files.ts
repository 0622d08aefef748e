/** Shares out the files that were dropped on an open hermit, between its task and its data. */

import type { OpenDraft } from "./draft";

const NEVER_DATA = /\.(pdf|docx?|odt|rtf|md|markdown|x?html?)$/i;
const EITHER = /\.te?xt$/i;

export function giveToForm({ sheet, settings, file: taskFile }: OpenDraft, files: File[], onTask: boolean) {
  const isDocument = ({ name }: File) =>
    !sheet.capabilities.includes("query") || NEVER_DATA.test(name) || (onTask && EITHER.test(name));
  const [documents, data] = [files.filter(isDocument), files.filter((file) => !isDocument(file))];
  if (documents.length) taskFile.read(documents);
  if (data.length) settings.data.add(data);
}
