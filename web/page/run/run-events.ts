/** Keeps a run up with what its hermit does. */

import type { SavedFile, WearEvent } from "../../wearer";
import { changed, changedSoon } from "../ui/changes";
import { noteLoading } from "../ui/loading";
import type { Run } from "./run";

// So much output at once cannot be read as it comes, and drawing it would slow the hermit.
const FLOOD = { characters: 4000, redrawMs: 400 };

/** The same name again replaces a file, in its place. */
const withFile = (files: SavedFile[], file: SavedFile) => [
  ...new Map([...files, file].map((each) => [each.name, each])).values(),
];

export function noteEvent(run: Run, event: WearEvent) {
  noteLoading(event);
  // Each task gets only the notes that were ticked for it.
  if (event.type === "start" && run.giving) {
    run.giving = undefined;
    run.draft.notes = [];
  }
  // A resumed run prints everything again.
  if (event.type === "start")
    Object.assign(run, {
      start: event.start,
      parts: event.parts,
      steps: event.steps,
      stdout: "",
      stderr: "",
      files: [],
      rewind: undefined,
      held: undefined,
      terms: event.terms,
      givenWarnings: event.terms?.warnings ?? [],
    });
  if (event.type === "output") run[event.stream] += event.text;
  if (event.type === "progress") run.progress = event.text;
  if (event.type === "file") run.files = withFile(run.files, event.file);
  if (event.type === "notice") run.notices.push(event.message);
  if (event.type === "retry") run.retry = { ...event, until: Date.now() + event.seconds * 1000 };
  if ("overrun" in event) run.isFirstStart = event.type === "starting" && event.first;
  if (event.type === "call") run.waitingOn = event;
  if (event.type === "step") {
    run.steps.push(event.step);
    run.reasoning.set(event.step.n, event.private?.reasoning);
    run.waitingOn = run.retry = run.question = undefined;
  }
  if (event.type === "output" && event.text.length > FLOOD.characters) return changedSoon(FLOOD.redrawMs);
  if (event.type !== "kept") return changedSoon();
  run.id = event.id;
  changed(); // at once, so that a reload finds it in the address
}
