// A field for the path of a folder on this machine, which completes what is typed.

import { post } from "./api.js";
import { fill, h } from "./dom.js";

let fields = 0;

/** @param {string} label @param {string} example */
export function pathField(label, example) {
  const known = h("datalist", { id: `paths-${++fields}` });
  const input = h("input", { type: "text", list: known.id, placeholder: example, autocomplete: "off", spellcheck: "false" });
  const complete = async () => {
    const path = input.value;
    /** @type {{folders: string[]}} */
    const { folders } = await post("/folders/complete", { path }).catch(() => ({ folders: [] }));
    if (path === input.value) fill(known, ...folders.map((folder) => new Option(folder)));
  };
  input.addEventListener("input", () => /^[/~]/.test(input.value) && complete());
  return { input, element: h("label", "field", h("span", {}, label), input, known) };
}
