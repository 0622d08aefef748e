/** Bundles the page, the API, the runtime and the docs. Usage: bundle.mjs OUT PYTHON_FOLDER KIT.zip BUNDLE.zip... */

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { writeDocs } from "./docs.mjs";
import { licencesIn } from "./licences.mjs";
import { filled } from "./template.mjs";

const [out, python, kit, ...bundles] = process.argv.slice(2);
const common = {
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
};

/** The sources of every script so far, for their licences. */
const bundled = {};

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** `xz` is the file as the build has already packed it. */
function writeRuntimeFile(name, bytes, xz) {
  const packed = xz ?? gzipSync(bytes);
  // Not ".gz": some hosts would add a Content-Encoding, and the browser would unpack it first.
  const path = `runtime/${name}-${sha256(packed).slice(0, 12)}.bin`;
  writeFileSync(join(out, path), packed);
  return [name, { path, size: packed.length, digest: sha256(bytes), isXz: Boolean(xz) }];
}

async function workerScript(entryPoint) {
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: [entryPoint],
    external: ["node:*", "ws"], // Pyodide's branches for Node
    metafile: true,
    write: false,
  });
  Object.assign(bundled, metafile.inputs);
  return outputFiles[0].contents;
}

async function writeRuntime() {
  mkdirSync(join(out, "runtime"), { recursive: true });
  const files = {
    worker: await workerScript("worker/main.ts"),
    brain: await workerScript("worker/brain.ts"),
    unpacker: await workerScript("worker/unpacker.ts"),
    stdlib: readFileSync("node_modules/pyodide/python_stdlib.zip"),
    wearer: readFileSync(join(python, "wearer.zip")),
    kit: readFileSync(kit),
    wllama: readFileSync("node_modules/@wllama/wllama/esm/wasm/wllama.wasm"),
  };
  for (const path of bundles) files[`bundle-${basename(path, ".zip")}`] = readFileSync(path);
  const large = { python: "node_modules/pyodide/pyodide.asm.wasm", snapshot: join(python, "snapshot") };
  return Object.fromEntries([
    ...Object.entries(files).map(([name, bytes]) => writeRuntimeFile(name, bytes)),
    ...Object.entries(large).map(([name, path]) =>
      writeRuntimeFile(name, readFileSync(path), readFileSync(join(python, `${name}.xz`))),
    ),
  ]);
}

/** Returns each entry point's output: its path in the site, its exports and what it imports. */
async function writeAssets(runtimeFiles) {
  const { metafile } = await build({
    ...common,
    entryPoints: {
      wearer: "web/wearer.ts",
      page: "web/page/main.ts",
      frame: "web/frame/main.ts",
      style: "web/styles/index.css",
      docs: "web/styles/docs.css",
    },
    outdir: join(out, "assets"),
    entryNames: "[name]-[hash]",
    splitting: true,
    metafile: true,
    define: { RUNTIME_FILES: JSON.stringify(runtimeFiles) },
  });
  writeFileSync(join(out, "licences.txt"), licencesIn(Object.keys({ ...bundled, ...metafile.inputs })));
  const inSite = (path) => relative(out, path).replaceAll("\\", "/");
  return (entryPoint) => {
    const [path, { imports }] = Object.entries(metafile.outputs).find(
      ([, file]) => file.entryPoint === entryPoint,
    );
    const eager = imports.filter(({ kind }) => kind === "import-statement").map((file) => inSite(file.path));
    return { path: inSite(path), eager };
  };
}

function writePage(name, script, tag, workers) {
  const slots = {
    workers,
    script: script.path,
    style: asset("web/styles/index.css").path,
    preloads: script.eager.map((path) => `<link rel="modulepreload" href="${path}">`).join(""),
    open: `<${tag}>`,
    close: `</${tag}>`,
  };
  writeFileSync(join(out, name), filled(readFileSync("web/index.html", "utf8"), slots));
}

async function writeEmbed() {
  const css = await build({ ...common, entryPoints: ["web/embed/card.css"], write: false });
  const define = { CARD_CSS: JSON.stringify(css.outputFiles[0].text) };
  await build({
    ...common,
    format: "iife",
    entryPoints: ["web/embed/embed.ts"],
    outfile: join(out, "embed.js"),
    define,
  });
}

/** Not a module, which would run only after the page is drawn. */
async function writeDocsScript() {
  const built = await build({ ...common, format: "iife", entryPoints: ["web/docs.ts"], write: false });
  const { contents } = built.outputFiles[0];
  const path = `assets/docs-${sha256(contents).slice(0, 8).toUpperCase()}.js`;
  writeFileSync(join(out, path), contents);
  return path;
}

/** What web/api/storage/release.ts reads. */
function writeRelease(runtimeFiles) {
  const assets = readdirSync(join(out, "assets")).filter((name) => !name.startsWith("docs-"));
  const paths = ["icon.svg", ...assets.map((name) => `assets/${name}`)];
  const files = paths.map((path) => {
    const bytes = readFileSync(join(out, path));
    const integrity = `sha256-${createHash("sha256").update(bytes).digest("base64")}`;
    return [path, { integrity, size: bytes.length }];
  });
  const release = {
    files: Object.fromEntries(files),
    runtime: Object.values(runtimeFiles).map(({ path }) => path),
    page: sha256(readFileSync(join(out, "index.html"))), // so that a change to it alone is a new release
  };
  writeFileSync(join(out, "release.json"), JSON.stringify(release));
}

const runtimeFiles = await writeRuntime();
const asset = await writeAssets(runtimeFiles);
writePage("index.html", asset("web/page/main.ts"), "wearer-app", "blob: 'self'"); // and the service worker
writePage("frame.html", asset("web/frame/main.ts"), "wearer-frame", "blob:");
await writeEmbed();
writeDocs(out, asset("web/styles/docs.css").path, await writeDocsScript());
writeFileSync(join(out, "wearer.js"), `export * from "./${asset("web/wearer.ts").path}";\n`);
writeFileSync(join(out, "icon.svg"), readFileSync("web/icon.svg"));
await build({
  ...common,
  format: "iife",
  entryPoints: ["worker/offline.ts"],
  outfile: join(out, "offline.js"),
});
writeRelease(runtimeFiles);
