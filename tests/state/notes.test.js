import "./browser.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../../web/page/form/draft";
import { Picking } from "../../web/page/notes/picks";

function picking() {
  const notes = ["rows", "tides", "stale"].map((id) => ({ id, flags: id === "stale" ? [{}] : [] }));
  const draft = new Draft("tides");
  const python = {
    listNotes: async () => structuredClone(notes),
    searchNotes: async (task) => notes.filter(({ id, flags }) => task.includes(id) && !flags.length),
    notesText: async (picked) => picked.map(({ id }) => id).join("+"),
  };
  return { notes, draft, form: new Picking(draft, python) };
}
const ids = (notes) => notes.map(({ id }) => id);

test("likely notes are offered first, none is picked, and a flagged one is never offered", async () => {
  const { draft, form } = picking();
  await form.refresh();
  assert.deepEqual(
    [ids(form.shown), ids(form.others), draft.notes, form.text],
    [["tides"], ["rows"], [], ""],
  );
  form.showsAll = true;
  assert.deepEqual([ids(form.shown), ids(form.withheld)], [["tides", "rows"], ["stale"]]);
});

test("the text on show is never that of other picks", async () => {
  const { notes, form } = picking();
  await form.toggle(notes[1]);
  const worded = form.toggle(notes[0]);
  assert.equal(form.text, "");
  await worded;
  assert.equal(form.text, "tides+rows");
});

test("a picked note stays in sight when it is flagged, and goes when it is deleted", async () => {
  const { notes, draft, form } = picking();
  await form.toggle(notes[0]);
  notes[0].flags.push({});
  await form.refresh();
  assert.deepEqual([ids(form.shown), draft.notes, form.text], [["tides", "rows"], ["rows"], ""]);
  notes.shift();
  await form.refresh();
  assert.deepEqual(draft.notes, []);
});

test("picks reach neither a run that has begun nor another hermit's form", async () => {
  const { notes, draft, form } = picking();
  await form.toggle(notes[0]);
  const given = draft.notes;
  await form.toggle(notes[1]);
  assert.deepEqual([given, new Draft().takeTask(draft).notes], [["rows"], []]);
});
