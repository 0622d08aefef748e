"""All that the documented functions say of what is stored. The release and today's code are asked alike."""

import json

import wearer

SUMMARY = ("id", "card", "hash", "task", "status", "exit_code", "error", "steps", "started_ms", "updated_ms")
MOUNT = ("id", "hash", "card", "source")
OF_BROWSER = """async () => {
  const runs = await wearer.runs();
  return {
    history: runs.map(({id, status, steps, follows}) => ({id, status, steps, follows: follows ?? null})),
    runs: Object.fromEntries(await Promise.all(runs.map(async ({id}) => {
      const {status, exit_code, stdout, stderr, error, proof} = await wearer.openRun(id);
      return [id, {status, exit_code, stdout, stderr, error, proof}];
    }))),
    notes: await wearer.listNotes(),
    mounts: (await wearer.mounts())
      .map(({id, version, content_hash, ttl}) => ({id, version, content_hash, ttl})),
  };
}"""


def of_terminal():
    runs = {run.id: wearer.open_run(run.id) for run in wearer.history()}
    view = {
        "history": [{name: getattr(run, name) for name in SUMMARY} for run in wearer.history()],
        "runs": {name: {**run.to_json(), "proof": run.proof} for name, run in runs.items()},
        "notes": wearer.list_notes(),
        "mounts": [{name: getattr(mount, name) for name in MOUNT} for mount in wearer.mounted()],
    }
    return json.loads(json.dumps(view))
