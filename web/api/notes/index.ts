/** The ways to the notes, whose code is loaded only when one is taken. They reject where storage is blocked. */

import { lacks } from "../missing";
import { database } from "../storage/database";
import type { Bundle, KeepNoteOptions, NoteName, ReviewOptions } from "../types";

export const notebook = () => import("./notebook").catch(lacks("notes"));

export const countNotes = async () => (await database()).count("notes");

export const keepNote = async (run: string, options: KeepNoteOptions = {}) =>
  (await notebook()).keep(run, options);

export const listNotes = async (options: ReviewOptions = {}) => (await notebook()).review({}, options);

export async function searchNotes(task: string, options: ReviewOptions = {}) {
  if (typeof task !== "string") throw new TypeError("`task` must be text.");
  return (await notebook()).review({ task }, options);
}

export const notesText = async (notes: NoteName[], options: ReviewOptions = {}) =>
  (await notebook()).textOf(notes, options);

export const deleteNote = async (note: NoteName) => (await notebook()).erase(note);

export const notesRestingOn = async (runs: string | string[]) =>
  (await countNotes()) ? (await notebook()).restingOn(new Set([runs].flat())) : [];

export const withEvidence = async (proof: Bundle) => (await notebook()).bundled(proof);
