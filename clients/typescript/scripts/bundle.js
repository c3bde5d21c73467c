// Makes the bundles.
//
//   demo   writes the demo's script into the gateway's resources
//   check  checks that script and the client's size, and builds the programs that the gateway's tests run

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const MAX_GZIPPED_BYTES = 8000;
// It is committed, so that building the gateway needs no Node.js.
const DEMO = "../../src/main/resources/demo/demo.js";

function bundle(entry, options) {
  const common = { entryPoints: [entry], bundle: true, format: "esm", target: "es2022", write: false };
  return buildSync({ ...common, ...options }).outputFiles[0].text;
}

function demo() {
  const js = "// Generated from clients/typescript/demo by `npm run build:demo`. Do not edit it.";
  return bundle("demo/main.ts", { banner: { js }, minify: true });
}

function check() {
  assert(readFileSync(DEMO, "utf8") === demo(), `${DEMO} is out of date: run npm run build:demo`);

  const contents = 'export * from "./dist/index.js"; export * from "./dist/react.js";';
  const options = {
    entryPoints: [],
    stdin: { contents, resolveDir: "." },
    external: ["react"],
    minify: true,
  };
  const size = gzipSync(bundle(undefined, options)).length;
  console.log(`The client and its hook take ${size} bytes, minified and gzipped.`);
  assert(size < MAX_GZIPPED_BYTES, `The limit is ${MAX_GZIPPED_BYTES}.`);

  const programs = { bundle: true, outdir: "build" };
  buildSync({ ...programs, entryPoints: ["test/device.ts"], format: "esm", platform: "node" });
  buildSync({ ...programs, entryPoints: ["test/react-page.tsx"], format: "iife" });
}

if (process.argv[2] === "demo") writeFileSync(DEMO, demo());
else check();
