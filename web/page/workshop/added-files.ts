/** Reads what was picked or dropped: loose files, a folder, or the zip of a folder that was downloaded here. */

import type { ProjectFile } from "../../wearer";
import { lacks } from "../../wearer";
import { clipped, count, visible } from "../ui/format";

export const MAIN = "agent.py";
const CARD = "card.json";
const MAX_FILE = 16 << 20;
const MAX_TOTAL = 64 << 20;
const MOST_FILES = 500;
// What tools leave in a folder, and nobody wrote.
const LITTER = /(^|\/)((\.[^/]+|__pycache__|__MACOSX|node_modules|venv)\/|\.DS_Store$)/;

interface Entry {
  path: string;
  size: number;
  bytes(): Promise<Uint8Array>;
}

/** Its message is for the wearer. */
export class NotAdded extends Error {}

const entryOf = (file: File): Entry => ({
  path: file.webkitRelativePath || file.name,
  size: file.size,
  bytes: async () => new Uint8Array(await file.arrayBuffer()),
});

/** Nothing is inflated until its stated size has been checked, and then no further than that. */
async function zipped(zip: Entry): Promise<Entry[]> {
  const [{ unzipSync }, data] = await Promise.all([
    import("fflate").catch(lacks("reader of zips")),
    zip.bytes(),
  ]);
  const entries: Entry[] = [];
  unzipSync(data, {
    filter({ name: path, originalSize: size }) {
      const bytes = async () => unzipSync(data, { filter: ({ name }) => name === path })[path];
      if (!path.endsWith("/")) entries.push({ path, size, bytes });
      return false;
    },
  });
  return entries;
}

/** The folder of the outermost agent.py, with its slash. */
const rootOf = (entries: Entry[]) =>
  entries
    .filter(({ path }) => `/${path}`.endsWith(`/${MAIN}`))
    .map(({ path }) => path.slice(0, -MAIN.length))
    .sort((a, b) => a.length - b.length)[0];

/** A zip without a hermit in it is data, like any other file. */
async function listed(picked: File[]) {
  const entries = picked.map(entryOf);
  const isZip = entries.length === 1 && /\.zip$/i.test(entries[0].path) && entries[0].size <= MAX_TOTAL;
  const inside = isZip ? await zipped(entries[0]) : [];
  return (rootOf(inside) === undefined ? entries : inside).filter(({ path }) => !LITTER.test(path));
}

/** The card and the shell, which packing writes again. */
async function packedAmong(entries: Entry[]) {
  const card = entries.find(({ path, size }) => path === CARD && size <= MAX_FILE);
  const text = card && new TextDecoder().decode(await card.bytes());
  const fields = await new Response(text).json().catch(() => undefined);
  return fields?.content_hash ? [CARD, fields.url] : [];
}

function checkSizes(entries: Entry[]) {
  const large = entries.find(({ size }) => size > MAX_FILE);
  if (large)
    throw new NotAdded(`${visible(clipped(large.path, 100))} is over 16 MB, the most for a file in a draft.`);
  if (entries.length > MOST_FILES || entries.reduce((sum, { size }) => sum + size, 0) > MAX_TOTAL)
    throw new NotAdded(`Add up to ${count(MOST_FILES, "file")} and 64 MB at a time.`);
}

async function read({ path, bytes }: Entry): Promise<ProjectFile> {
  const data = await bytes();
  try {
    return { path, content: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(data) };
  } catch {
    const content = btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
    return { path, content, base64: true };
  }
}

/** `folder` is set if they are a whole hermit, and is empty if they came in none. agent.py then comes first. */
export async function readAdded(picked: File[]): Promise<{ files: ProjectFile[]; folder?: string }> {
  let entries = await listed(picked);
  const root = rootOf(entries);
  if (root !== undefined) {
    const own = entries
      .filter(({ path }) => path.startsWith(root))
      .map((entry) => ({ ...entry, path: entry.path.slice(root.length) }));
    const packed = await packedAmong(own);
    entries = own
      .filter(({ path }) => !packed.includes(path))
      .sort((a, b) => Number(b.path === MAIN) - Number(a.path === MAIN));
  }
  checkSizes(entries);
  const folder = root === undefined ? undefined : (root.split("/").at(-2) ?? "");
  return { files: await Promise.all(entries.map(read)), folder };
}
