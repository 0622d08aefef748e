/** The ways to the form of named inputs, whose code is loaded only for a card that has them. */

import { html, nothing } from "lit";
import type { Run } from "../run/run";
import { onFirstUse } from "../ui/on-first-use";
import type { OpenDraft } from "./draft";

const load = () => import("../inputs/inputs-form");
const loading = onFirstUse("form", load, nothing);

/** It is an empty element until its code has come. */
export const inputsForm = (draft: OpenDraft, run?: Run) =>
  html`${loading()}<inputs-form id="task" role="group" aria-label="Inputs" tabindex="-1" .draft=${draft} .run=${run}></inputs-form>`;

export const placeDocuments = async (draft: OpenDraft, files: File[]) =>
  (await load()).entriesOf(draft).place(files);
