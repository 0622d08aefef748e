/** A frame must not take the focus from a reader who has gone on in its page, nor a run from an author who is typing. */
export const mayTakeFocus = () => document.hasFocus() && !document.activeElement?.matches("code-editor");
