/** A hermit remembers nothing, so a follow-up's task carries the conversation so far. */

const OPENING = "Earlier question:\n";
const NEWEST = "\n\nFollow-up question:\n";

export function followUpTask(task: string, answer: string, question: string) {
  return `${splitTask(task).carried ? "" : OPENING}${task.trim()}\n\nEarlier answer:\n${answer.trim()}${NEWEST}${question}`;
}

/** The two parts together are the whole task. */
export function splitTask(task: string) {
  const at = task.startsWith(OPENING) ? task.lastIndexOf(NEWEST) : -1;
  return at < 0
    ? { carried: "", newest: task }
    : { carried: task.slice(0, at), newest: task.slice(at + NEWEST.length) };
}
