import type { WearOptions } from "../types";

/** All that an operation's needs may be met from. */
export interface Caller extends WearOptions {
  proof?: Blob;
  /** Hears of each shell that Python is given. The last is the one that it verified. */
  onShell?: (bytes: Blob) => void;
  logName?: () => Promise<string>;
}
