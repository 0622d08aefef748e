/** These come with the form's code, so that a card without inputs does not download them. */

export const styles = new CSSStyleSheet();

styles.replaceSync(`
inputs-form {
  display: block;
  border-radius: var(--radius);
  outline: none;

  .dropping-on-task & { outline: 3px dashed var(--coral); outline-offset: 0.4rem; }

  .fields { display: grid; gap: 0.85rem; margin: 0.5rem 0; }
  .field { min-width: 0; border-radius: var(--radius); }
  & p { margin: 0; }
  & p.note { margin: 0.5rem 0; }
  & summary { padding-block: 0.6rem; font-weight: 600; }
  & summary .quiet { display: block; font-weight: 400; }
  [open] > summary .quiet { display: none; }

  .name { display: flex; gap: 0.5rem; align-items: baseline; font-size: 0.925rem; font-weight: 600; }
  .name label { margin: 0; font: inherit; }
  .name .quiet { flex: none; font-size: 0.8rem; font-weight: 400; }
  .ticked .name { align-items: center; }
  .ticked label { flex: 1; padding-block: 0.25rem; }
  .ticked p { margin-left: 1.6rem; }
  .field > :is(select, textarea, .line, .landing) { margin-top: 0.25rem; }

  .field > textarea { field-sizing: content; max-height: 14rem; }
  & textarea.main { min-height: 5.5rem; }
  & textarea.json { font-family: var(--mono); }

  .line { position: relative; }
  .line span { position: absolute; top: 50%; right: 0.65rem; translate: 0 -50%; pointer-events: none; }

  .landing {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
    align-items: center;
    padding: 0 0.75rem;
    border: 1px dashed var(--edge);
    border-radius: var(--radius);
  }
  .landing :is(.picker, button) { padding-block: 0.65rem; }
  @media (hover: none), (width < 30rem) { .landing .quiet { display: none; } }
  .task-file :is(textarea, .raw) { max-height: 13rem; margin: 0.35rem 0 0.25rem; }
  .task-file button { flex: none; }
  .dropping-here { outline: 3px dashed var(--coral); outline-offset: 0.3rem; }

  .field.wrong :is(.line input, select, textarea, .landing) { border-color: var(--red); }
  .problem { color: var(--red); font-size: 0.875rem; }
  .problem:not(:empty) { margin-top: 0.2rem; }
}`);
