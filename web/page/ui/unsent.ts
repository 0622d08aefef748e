/** What is typed and not yet sent. It outlasts a reload, and ends with the tab. */

const typed = new Map<string, unknown>();
const keyOf = (name: string) => `hermit-wearer:unsent:${name}`;

/** Storage may be blocked, or too small for a long text. */
function ifPossible<T>(action: () => T) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const unsent = {
  get: <T>(name: string): T | undefined =>
    (typed.get(name) as T) ?? ifPossible(() => JSON.parse(sessionStorage[keyOf(name)])),
  /** An object may go on being edited, as it is stored only when the page is left. */
  set: (name: string, value: unknown) => void typed.set(name, value),
  delete(name: string) {
    typed.delete(name);
    ifPossible(() => sessionStorage.removeItem(keyOf(name)));
  },
};

function store() {
  for (const [name, value] of typed)
    ifPossible(() => {
      sessionStorage.removeItem(keyOf(name));
      sessionStorage.setItem(keyOf(name), JSON.stringify(value));
    });
}

addEventListener("pagehide", store);
// A phone discards a hidden tab without another word.
addEventListener("visibilitychange", store);
