/** The public JavaScript API. The page and the widget's frame are built on it alone. */

// For building a whole page round the API.
export { originOf, withScheme } from "./api/addresses";
export { readDocument } from "./api/documents";
export { problemOf, WearerError } from "./api/errors";
export { attach, checkInputs, doctrine, find, inspect, project, source, testConnection } from "./api/inspect";
export { lacks, missingPart, onMissing } from "./api/missing";
export { fetchShell } from "./api/needs/shell";
export { companion } from "./api/net/companion";
export { download } from "./api/net/download";
export { carrier, publishedFile } from "./api/net/published";
export {
  countNotes,
  deleteNote,
  keepNote,
  listNotes,
  notesRestingOn,
  notesText,
  searchNotes,
  withEvidence,
} from "./api/notes/index";
export { keepCopy } from "./api/offline";
export { pack, packageIndex } from "./api/pack";
export { mount, roster, tools, unmount } from "./api/roster";
export { handedBack, hasMarks } from "./api/runs/handed-back";
export { openRun } from "./api/runs/open-run";
export { prepare, termsOf } from "./api/runs/prepare";
export { proofFile } from "./api/runs/proof-file";
export { fileOf } from "./api/runs/saved-files";
export { disclosed, exportable, readProof, replay, verify } from "./api/runs/verify";
export { wear } from "./api/runs/wear";
export { setting } from "./api/settings";
export {
  BY_EDIT,
  BY_HAND,
  DEFAULT_REMOTE,
  DENIED,
  NOT_GRANTED,
  PROOF_ELEMENT,
  SPENT_BUDGETS,
} from "./api/shapes";
export { remoteIndex, SITE } from "./api/site";
export { explainStep, replyForm, writeReply } from "./api/steps";
export { onStored } from "./api/storage/changes";
export { storageTrouble } from "./api/storage/database";
export { deleteRun, runMatcher, runs } from "./api/storage/history";
export { mountedShell, mounts } from "./api/storage/mounts";
export { REMEMBER_DAYS, rememberedGrants, revokeGrant } from "./api/storage/remembered";
export { type EntryVerdict, verifyEntry } from "./api/track-record";
export type * from "./api/types";
export { rest, restAfter, warmUp } from "./api/worker/pool";
export {
  library as pythonLibrary,
  runtime as pythonRuntime,
  runtimeArrived as pythonArrived,
  unpacked as runtimeFile,
} from "./api/worker/runtime";
