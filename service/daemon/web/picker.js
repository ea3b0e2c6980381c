// A dialog in which the user gives a file another folder or name.

/** @import {Whereto} from "./types.js" */
import { get } from "./api.js";
import { button } from "./controls.js";
import { byId, clipped, fill, h, isolated, setText } from "./dom.js";
import { folderOf, nameOf } from "./format.js";
import { icon } from "./icons.js";
import { state } from "./live.js";
import { messageOf } from "./toast.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("picker"));

/** @typedef {{root: string, folder: string}} Offer */

/** The planned folder first. @param {Whereto} whereto @param {string} watched @returns {Offer[]} */
function offersOf({ into, target, alternatives, usualFolder }, watched) {
  const planned = [folderOf(target ?? ""), ...alternatives].map((folder) => ({ root: into ?? watched, folder }));
  return usualFolder === null ? planned : [...planned, { root: watched, folder: usualFolder }];
}

/** @param {string} label @param {Node} control */
const field = (label, control) => h("label", "field", h("span", {}, label), control);

/**
 * Stays open, with the reason, for as long as `send` fails.
 * @param {string} name @param {Whereto} whereto @param {string} watched The folder that holds the file.
 * @param {string} verb @param {(to: string) => Promise<unknown>} send
 */
export async function pickPlace(name, whereto, watched, verb, send) {
  /** @type {{into: string?, tree: string[], own: string[]}} */
  const places = await get("/places", { folder: state?.folders.find(({ path }) => path === watched)?.id });
  const roots = [...new Set([whereto.into, places.into, watched])].filter((root) => root !== null);
  const root = h("select", {}, ...roots.map((root) => Object.assign(new Option(nameOf(root), root), { title: root })));
  const known = h("datalist", { id: "picker-folders" });
  const typed = { type: "text", dir: "auto", autocomplete: "off", spellcheck: "false" };
  const folder = h("input", { ...typed, list: known.id });
  const newName = Object.assign(h("input", { ...typed, required: "" }), { value: nameOf(whereto.target ?? name) });
  const refusal = h("p", { class: "refusal wrap", role: "alert" });

  const offers = offersOf(whereto, watched);
  const choices = offers.map((offer) => button("offer", () => choose(offer), icon("folder"), clipped([nameOf(offer.root), offer.folder].filter(Boolean).join("/"))));
  const markChoice = () => offers.forEach((offer, at) => choices[at].setAttribute("aria-pressed", String(offer.root === root.value && offer.folder === folder.value)));
  const listFolders = () => fill(known, ...(root.value === watched ? places.own : places.tree).map((folder) => new Option(folder)));
  /** @param {Offer} offer */
  function choose(offer) {
    [root.value, folder.value] = [offer.root, offer.folder];
    listFolders();
    markChoice();
  }
  choose(offers[0]);
  root.addEventListener("change", listFolders);

  const save = button("primary", async () => {
    if (!newName.reportValidity()) return;
    try {
      await send([root.value, ...folder.value.split("/"), newName.value].map((part) => part.trim()).filter(Boolean).join("/"));
      dialog.close();
    } catch (error) {
      setText(refusal, messageOf(error));
    }
  }, verb);
  const fields = h("div", "fields", roots.length > 1 && field("In", root), field("Folder", folder), known, field("Name", newName));
  fields.addEventListener("input", markChoice);
  fields.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    save.click();
  });

  fill(dialog,
    h("h2", { id: "picker-title", class: "wrap" }, `Where should ${isolated(name)} go?`),
    h("div", { class: "offers", role: "group", "aria-label": "Likely folders" }, ...choices),
    fields,
    refusal,
    h("div", "actions", button("", () => dialog.close(), "Cancel"), save),
  );
  dialog.showModal();
}
