/** What crosses between the page and a worker. */

import type { Need, Stream } from "../web/api/shapes";

export interface Boot {
  python: WebAssembly.Module;
  /** Python's memory with our package already imported. */
  snapshot?: Blob | ArrayBuffer;
  /** For a plain boot instead. */
  library?: Library;
}

export interface Library {
  stdlib: Blob;
  wearer: Blob;
}

/** A need's answer. Its bytes stay outside Python until they are read. */
export interface Answer {
  json: string;
  attachment?: Blob | ArrayBuffer;
  library?: Library;
}

/** A need, as JSON, that the page expects. A page that is drawing would be slow to answer it. */
export interface Foreseen {
  need: string;
  answer: Answer;
}

/** A boot or an operation ends with one `reply`. On the way, each `need` waits for one `answer`. */
export type ToWorker =
  | { boot: Boot; lifeline: string; wall: string }
  | { operation: string; json: string; foreseen?: Foreseen }
  | { answer: Answer };

/** A bare string is stdout. A guest may print line by line, so that message is kept small. */
export type FromWorker =
  | string
  | { reply: object }
  | { need: Need }
  | { event: string }
  | { stream: Stream; text: string }
  | { key: string; image: Blob }
  | { crashed: string };

/** The worker of the wearer's own Python answers each message with one. */
export type ToBrain = { boot: Boot; lifeline: string; source: string; index: string } | { prompt: string };

export interface BrainFault {
  failure: string;
  line: number;
  code: string;
}

export type FromBrain = { text?: string } | BrainFault | { crashed: string };
