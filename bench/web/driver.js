/** Timers that run inside the page, so that no automation latency is counted. All give milliseconds. */

window.bench = {
  bareBoot: () =>
    new Promise((resolve) => {
      new Worker("bare-pyodide.js", { type: "module" }).onmessage = ({ data }) => resolve(data);
    }),

  async plainRun(job) {
    this.worker ??= new Worker("plain-host.js", { type: "module" });
    const began = performance.now();
    let stdout = "";
    const exit = await new Promise((resolve, reject) => {
      this.worker.onerror = reject;
      this.worker.onmessage = ({ data }) => {
        if (typeof data === "string") stdout += data;
        else resolve(data.exit);
      };
      this.worker.postMessage(job);
    });
    if (exit) throw new Error(stdout);
    return performance.now() - began;
  },

  async ourRun(job, inspectFirst) {
    const { inspect, wear } = await import("./wearer.js");
    const began = performance.now();
    if (inspectFirst) await inspect({ card: job.card });
    const { error } = await wear(job.brain === "function" ? { ...job, brain: async () => "x" } : job);
    if (error) throw new Error(error.message);
    return performance.now() - began;
  },

  async pack(content) {
    const { pack } = await import("./wearer.js");
    const began = performance.now();
    const { problem } = await pack([{ path: "agent.py", content }]);
    if (problem) throw new Error(problem.message);
    return performance.now() - began;
  },

  until: (find) =>
    new Promise((resolve) => {
      const look = () => {
        const found = find();
        if (!found) return;
        observer.disconnect();
        resolve(found);
      };
      const observer = new MutationObserver(look);
      observer.observe(document, { childList: true, subtree: true, characterData: true, attributes: true });
      look();
    }),

  async sheet() {
    await this.until(() => document.querySelector("#wear[aria-disabled=false]"));
  },

  type(task) {
    Object.assign(document.querySelector("#task"), { value: task }).dispatchEvent(new Event("input"));
  },

  async clickTime() {
    await this.wearUntil("Done");
    return this.clicked;
  },

  async stopALoop() {
    this.type("spin");
    await this.wearUntil("Running");
    await new Promise((resolve) => setTimeout(resolve, 300));
    document.querySelector("run-view .danger").click();
  },

  async startTime(run, ...given) {
    const began = Date.now();
    await this[run](...given);
    return began;
  },

  /** Presses the page's own button as soon as it is there, and waits for `word` on the run's badge. */
  async wearUntil(word) {
    await this.sheet();
    this.clicked = performance.timeOrigin + performance.now();
    document.querySelector("#wear").click();
    await new Promise((resolve) => setTimeout(resolve));
    await this.until(() => document.querySelector("run-view .badge")?.textContent === word);
    return performance.now();
  },

  painted: () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),

  /** Copies the one stored run, each time with another task and a long answer. */
  async fillHistory(count) {
    const done = (request, event = "success") =>
      new Promise((resolve) => request.addEventListener(event, () => resolve(request.result)));
    const database = await done(indexedDB.open("hermit-wearer"));
    const [run] = await done(database.transaction("runs").objectStore("runs").getAll());
    const change = database.transaction("runs", "readwrite");
    for (let n = 1; n < count; n++) {
      const start = { ...run.start, args: [`Question ${n}`], hash: `${n}` };
      const gist = `Answer ${n}. `.repeat(200).slice(0, 2000);
      change.objectStore("runs").put({ ...run, id: `${n}`, start, gist, updated: run.updated - n * 60_000 });
    }
    await done(change, "complete");
  },

  /** Each from when the key was due until its list is painted, so a busy page counts too. */
  async keystrokes(text) {
    await this.until(() => document.querySelector(".thread"));
    await new Promise((resolve) => setTimeout(resolve, 3000));
    const box = document.querySelector("history-view input");
    const times = [];
    for (const key of text) {
      const due = performance.now() + 200;
      await new Promise((resolve) => setTimeout(resolve, 200));
      Object.assign(box, { value: box.value + key }).dispatchEvent(new Event("input"));
      await this.until(() => document.querySelector(".task").textContent.includes(box.value.slice(9)));
      await this.painted();
      times.push(performance.now() - due);
    }
    return times;
  },

  async longestTask() {
    let longest = 0;
    const observer = new PerformanceObserver((list) => {
      longest = Math.max(longest, ...list.getEntries().map(({ duration }) => duration));
    });
    observer.observe({ type: "longtask" });
    const ended = await this.wearUntil("Done");
    await new Promise((resolve) => setTimeout(resolve, 500));
    observer.disconnect();
    return [performance.timeOrigin + ended - this.clicked, longest];
  },
};

if (location.search.includes("visit")) {
  const visit = bench.wearUntil("Done");
  bench.visited = () => visit;
}

if (location.search.includes("&form")) {
  const shown = bench.until(() => document.querySelector("#task")).then(bench.painted);
  const at = shown.then(() => performance.now());
  bench.formShown = () => at;
}

// This script runs in the widget's frame too, which is on its page's origin here.
if (window !== top || location.search.includes("answer")) {
  const shown = bench.until(() => document.querySelector("output-view .prose")).then(bench.painted);
  shown.then(() => top.bench.onAnswer?.());
}
if (location.search.includes("answer")) {
  const answered = new Promise((resolve) => {
    bench.onAnswer = () => resolve(performance.now());
  });
  bench.answered = () => answered;
  addEventListener("DOMContentLoaded", async () => {
    const inWidget = document.querySelector("hermit-wear")?.shadowRoot.querySelector("button");
    const onPage = () => document.querySelector(".demo:not([data-pending]) button");
    (inWidget ?? (await bench.until(onPage))).click();
  });
}
