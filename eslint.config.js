// The report inlines its scripts as one module, so they are linted as one: only then is a name known to be
// undefined, unused or declared twice.

import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

import js from "@eslint/js";
import globals from "globals";

const SCRIPTS = "src/trackscore/html_report/scripts";
// Properties of `window` that would let a forgotten local variable pass as defined.
const EASILY_MISTAKEN = [
  ...["blur", "close", "closed", "event", "find", "focus", "frames", "length", "name", "open", "origin"],
  ...["parent", "screen", "scroll", "self", "status", "stop", "top"],
];

const places = new Map(); // by file: the lines that it takes in the joined module

const asOneModule = {
  preprocess(text, file) {
    const names = readdirSync(new URL(SCRIPTS, import.meta.url)).filter((name) => name.endsWith(".js")).sort();
    const own = names.indexOf(basename(file));
    const texts = names.map((name, at) => (at === own ? text : readFileSync(new URL(`${SCRIPTS}/${name}`, import.meta.url), "utf8")));
    const linesOfFirst = (count) => texts.slice(0, count).reduce((sum, each) => sum + each.split("\n").length, 0);
    places.set(file, { before: linesOfFirst(own), last: linesOfFirst(own + 1) });
    return [texts.join("\n")];
  },
  postprocess([messages], file) {
    const { before, last } = places.get(file);
    return messages
      .filter(({ line }) => before < line && line <= last)
      .map((message) => ({ ...message, line: message.line - before, endLine: (message.endLine ?? message.line) - before }));
  },
};

export default [
  {
    files: [`${SCRIPTS}/*.js`],
    processor: asOneModule,
    languageOptions: { sourceType: "module", globals: globals.browser },
    rules: { ...js.configs.recommended.rules, "no-restricted-globals": ["error", ...EASILY_MISTAKEN] },
  },
];
