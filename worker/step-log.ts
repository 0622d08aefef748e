/**
 * A busy page can be replaced before it reads what its worker has posted. So each step is first written to a
 * file, the only storage that a worker can use without yielding. web/api/storage/step-logs.ts reads it.
 */

import type { LogName } from "../web/api/shapes";
import { stepLogs } from "./step-log-folder";

interface OpenFile {
  read(into: Uint8Array, options: { at: number }): number;
  write(bytes: Uint8Array, options: { at: number }): number;
  truncate(size: number): void;
  close(): void;
}
type Openable = FileSystemFileHandle & { createSyncAccessHandle(): Promise<OpenFile> };

const TAIL_BYTES = 4 << 20; // the page has long had anything older

const findFolder = () => stepLogs().catch(() => undefined);

let folder = findFolder(); // ahead of the click, after which it takes 15 ms
let file: OpenFile | undefined;
let size = 0;
let early: string[] | undefined; // lines from before the file is open

/** Where there is no such storage, the run goes without. */
export async function openLog(named: Promise<LogName>) {
  const lines: string[] = [];
  [size, early] = [0, lines];
  const { name } = await named;
  try {
    const handle = name ? await (await folder)?.getFileHandle(name, { create: true }) : undefined;
    file = await (handle as Openable | undefined)?.createSyncAccessHandle();
  } catch {
    folder = findFolder(); // the site's data may have been cleared
  }
  early = undefined;
  for (const line of lines) logLine(line);
}

function cutToTail(log: OpenFile) {
  const tail = new Uint8Array(TAIL_BYTES);
  log.read(tail, { at: size - TAIL_BYTES });
  size = log.write(tail, { at: 0 });
  log.truncate(size);
}

export function logLine(line: string) {
  if (!file) return void early?.push(line);
  try {
    if (size > 2 * TAIL_BYTES) cutToTail(file);
    size += file.write(new TextEncoder().encode(`${line}\n`), { at: size });
  } catch {
    closeLog(); // storage is full, which the page reports when its own write fails
  }
}

export function closeLog() {
  file?.close();
  file = undefined;
}
