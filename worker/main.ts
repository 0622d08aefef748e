/** Gives Python one operation at a time, and gets it what it needs on the way. */

import type { PyodideAPI } from "pyodide";
import type { Need } from "../web/api/shapes";
import { boot, install } from "./boot";
import { bridge, post } from "./bridge";
import { runGuest } from "./guest";
import { holdLifeline } from "./lifeline";
import type { Answer, Foreseen, ToWorker } from "./messages";
import { ENTRY_MODULE } from "./python-setup.mjs";
import { closeLog, openLog } from "./step-log";
import { sendWatched } from "./xhr";

interface Service {
  handle(operation: string, json: string): string;
  deliver(json: string, attachment: Answer["attachment"]): void;
  proceed(): string;
}

let pyodide: PyodideAPI;
let service: Service;
let answered: (answer: Answer) => void;
let foreseen: Foreseen | undefined;
let logOpened: Promise<void> | undefined;

const askPage = (need: Need) =>
  new Promise<Answer>((resolve) => {
    answered = resolve;
    post({ need });
  });

/**
 * The guest starts while the page stores the run and the log opens. Every answer waits for those,
 * and a run's first step that costs anything needs an answer.
 */
async function answerTo(need: Need): Promise<Answer> {
  if (need.kind === "log") {
    logOpened = openLog(askPage(need).then(({ json }) => JSON.parse(json)));
    return { json: "{}" };
  }
  if (need.kind === "shell" && JSON.stringify(need) === foreseen?.need) return foreseen.answer;
  const sent = need.kind === "xhr" ? sendWatched(need) : undefined;
  await logOpened;
  return sent ?? askPage(need);
}

async function meet(need: Need) {
  const { json, attachment, library } = await answerTo(need);
  if (library) await install(pyodide, library);
  service.deliver(json, attachment);
}

async function perform(asked: Extract<ToWorker, { operation: string }>): Promise<object> {
  foreseen = asked.foreseen;
  let reply: { need?: Need } = JSON.parse(service.handle(asked.operation, asked.json));
  while (reply.need) {
    await (reply.need.kind === "guest" ? runGuest(meet) : meet(reply.need));
    reply = JSON.parse(service.proceed());
  }
  await logOpened;
  closeLog();
  return reply;
}

async function start(message: Extract<ToWorker, { boot: unknown }>): Promise<object> {
  holdLifeline(message.lifeline);
  pyodide = await boot(message.boot);
  service = pyodide.pyimport(ENTRY_MODULE).Service({ ...bridge, wall: message.wall });
  return {};
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("answer" in data) return answered(data.answer);
  ("boot" in data ? start(data) : perform(data)).then(
    (reply) => post({ reply }),
    (error) => post({ crashed: String(error) }),
  );
};
