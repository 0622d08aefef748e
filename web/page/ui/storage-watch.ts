import type { ReactiveControllerHost } from "lit";
import { onStored, type StoredChange } from "../../wearer";

const GATHER_MS = 200;

/** While `view` is on show, has it look again at what any tab changes. Changes that come together share one look. */
export function watchStorage(
  view: ReactiveControllerHost,
  kinds: StoredChange["what"][],
  look: () => unknown,
) {
  let stop: () => void;
  let timer: number | undefined;
  function lookNow() {
    timer = undefined;
    look();
  }
  view.addController({
    hostConnected() {
      stop = onStored(({ what }) => {
        if (kinds.includes(what)) timer ??= setTimeout(lookNow, GATHER_MS);
      });
    },
    hostDisconnected() {
      stop();
      clearTimeout(timer);
      timer = undefined;
    },
  });
}
