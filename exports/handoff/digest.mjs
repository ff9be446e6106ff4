// Prints the digest of a script, by default the spec's own on its own seed.
//
//   node digest.mjs SPEC.json [--seed N] [MOVE...]

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { digest, run } from "./kernel.mjs";

try {
  const { values, positionals } = parseArgs({ options: { seed: { type: "string" } }, allowPositionals: true });
  const [file, ...moves] = positionals;
  if (!file) throw new Error("usage: node digest.mjs SPEC.json [--seed N] [MOVE...]");
  // TextDecoder drops a byte order mark, and refuses what is not UTF-8.
  const spec = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)));
  const seed = values.seed === undefined ? undefined : Number(values.seed);
  console.log(digest(run(spec, moves.length ? moves : undefined, seed)));
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
