/** Finding and reading a recording without Python, so that its answer is on screen while Python arrives. */

import { type Naming, publishedFile, SITE, type Step } from "../../wearer";
import type { Link } from "../app/address";
import { changed } from "../ui/changes";

/** A row of the list that py/wearer/site/catalogue.py writes, best demo first. */
export interface SiteRecording {
  id: string;
  content_hash: string;
  recording: string;
}

/** What a recording says of itself. Nothing has checked it. */
export interface Preview {
  id: string;
  task: string;
  stdout: string;
  /** Its questions and their answers. */
  asks: Step[];
}

const MAX_PARSED = 4 << 20; // more would hold up the page

export const demo: { recording?: SiteRecording } = {};
let listing: Promise<SiteRecording[]> | undefined;

async function fetchList() {
  const file = await publishedFile(`${SITE}api/recordings.json`, { limit: MAX_PARSED, patience: 5 });
  const rows: SiteRecording[] = JSON.parse((await file?.text()) ?? "[]");
  return rows.map((row) => ({ ...row, recording: new URL(row.recording, SITE).href }));
}

/** Without the list, a recording is found by Python, like those of any other index. */
function siteRecordings() {
  listing ??= fetchList().catch(() => []);
  return listing;
}

export async function findDemo() {
  [demo.recording] = await siteRecordings();
  changed();
}

export async function siteRecordingAt({ card, index, hash }: Link) {
  const listed = index ? [] : await siteRecordings();
  return listed.find(({ id, content_hash }) => id === card && (hash ?? content_hash) === content_hash);
}

/** By its address, since a bare id would mean a mounted copy. */
export const namingOf = ({ id }: SiteRecording): Naming => ({
  card: `${SITE}api/functions?id=${encodeURIComponent(id)}`,
});

/** Only a plain proof file has one. Python reads the other forms, and says what is wrong with a bad one. */
export async function previewOf(file: Blob): Promise<Preview | undefined> {
  if (file.size > MAX_PARSED) return undefined;
  try {
    const { start, steps, end } = JSON.parse(await file.text());
    const preview = { id: start.card.id, task: start.args.join("\n"), stdout: end.stdout };
    const asks = (steps as Step[]).filter((step) => step.import === "ask");
    const texts = [...Object.values(preview), ...asks.flatMap(({ request, reply }) => [request, reply])];
    return preview.stdout && texts.every((each) => typeof each === "string")
      ? { ...preview, asks }
      : undefined;
  } catch {
    return undefined;
  }
}
