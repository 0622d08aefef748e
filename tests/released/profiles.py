"""Takes a browser's storage out as JSON, and puts it back."""

import json
import time

# Raw calls, because reading the history through wearer.js would tidy what this is meant to catch.
_DUMP = """async (databaseName) => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result) });
  const database = await done(indexedDB.open(databaseName));
  const reading = database.transaction(database.objectStoreNames), stores = {};
  for (const name of database.objectStoreNames) {
    const store = reading.objectStore(name);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    const plain = (value) => value instanceof ArrayBuffer ? {bytes: new Uint8Array(value).toBase64()} : value;
    stores[name] = {
      keyPath: store.keyPath,
      indexes: Object.fromEntries([...store.indexNames].map((index) => [index, store.index(index).keyPath])),
      rows: keys.map((key, n) => [key, plain(values[n])]),
    };
  }
  database.close();
  return {version: database.version, stores};
}"""
# Raw calls on a blank page, so that the current code first meets the data as the release left it.
_RESTORE = """async ({database, workshop, logs = {}, local_storage}) => {
  const create = (databaseName, {version, stores}) => new Promise((resolve, reject) => {
    const opening = indexedDB.open(databaseName, version);
    opening.onupgradeneeded = () => {
      for (const [name, {keyPath, indexes, rows}] of Object.entries(stores)) {
        const store = opening.result.createObjectStore(name, {keyPath});
        for (const [index, path] of Object.entries(indexes)) store.createIndex(index, path);
        for (const [key, row] of rows)
          store.put(row.bytes ? Uint8Array.fromBase64(row.bytes).buffer : row, keyPath ? undefined : key);
      }
    };
    opening.onsuccess = () => resolve(opening.result.close());
    opening.onerror = () => reject(opening.error);
  });
  await create("hermit-wearer", database);
  if (workshop) await create("hermit-wearer-workshop", workshop);
  const root = await navigator.storage.getDirectory();
  const folder = await root.getDirectoryHandle("hermit-wearer-steps", {create: true});
  for (const [name, text] of Object.entries(logs)) {
    const file = await (await folder.getFileHandle(name, {create: true})).createWritable();
    await file.write(text);
    await file.close();
  }
  for (const [key, value] of Object.entries(local_storage)) localStorage.setItem(key, value);
}"""


def dump(page, database="hermit-wearer"):
    return page.evaluate(_DUMP, database)


def restore(page, site, profile):
    # An approval lasts a week, so it is given the time that it had left when it was recorded.
    grants = json.loads(profile["local_storage"]["hermit-wearer:grants"])
    for grant in grants:
        grant["expires"] += int(time.time() * 1000) - profile["recorded_ms"]
    stored = {**profile["local_storage"], "hermit-wearer:grants": json.dumps(grants)}
    page.goto(f"{site}/blank.html")
    page.evaluate(_RESTORE, {**profile, "local_storage": stored})
