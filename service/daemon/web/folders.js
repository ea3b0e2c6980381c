// The folders that the daemon has: which one is on show, and adding and removing them.

/** @import {Folder} from "./types.js" */
import { post, showFolder } from "./api.js";
import { button, confirmButton } from "./controls.js";
import { byId, clipped, fieldById, fill, h, isolated, keepingFocus, liveList } from "./dom.js";
import { capital, nameOf } from "./format.js";
import { onChange } from "./live.js";
import { pathField } from "./path-field.js";
import { toast } from "./toast.js";
import { headingOf } from "./views.js";

/** @param {Folder} folder */
function role({ into, searchOnly, isTree }) {
  if (isTree) return "Searched, since files are filed into it";
  if (searchOnly) return "Only searched";
  return into ? `New files go into ${isolated(into)}` : "New files go into its own subfolders";
}

function addForm() {
  const [path, into] = [pathField("Folder", "~/Desktop"), pathField("Your tree of folders", "~/Documents")];
  const job = h("select", {},
    new Option("File them into folders that I have", "tree"),
    new Option("File them within this folder", "own"),
    new Option("Only search them", "search"),
  );
  const showJob = () => (into.element.hidden = job.value !== "tree");
  job.addEventListener("change", showJob);
  const add = async () => {
    if (![path, into].every(({ input, element }) => element.hidden || Object.assign(input, { required: true }).reportValidity())) return;
    await post("/folders/add", { path: path.input.value, into: job.value === "tree" ? into.input.value : undefined, searchOnly: job.value === "search" });
    toast(`Saved ${isolated(path.input.value)}.`);
    path.input.value = "";
  };
  const element = h("section", { class: "form card changes-folders", "aria-labelledby": "add-folder-title" },
    h("h2", { id: "add-folder-title" }, "Add a folder"),
    h("p", "muted", "What is there already stays until you tidy it. Zee files what arrives from now on."),
    h("div", "fields", path.element, h("label", "field", h("span", {}, "Its files"), job), into.element),
    h("div", "actions", confirmButton("folder", "Save", "Let Zee work in this folder?", add, "changes-folders")),
  );
  /** @param {Folder} folder */
  const edit = (folder) => {
    [path.input.value, into.input.value] = [folder.path, folder.into ?? ""];
    job.value = folder.searchOnly ? "search" : folder.into ? "tree" : "own";
    showJob();
    job.focus();
  };
  return { element, edit };
}

/** @param {Folder} folder @param {(folder: Folder) => void} edit */
function row(folder, edit) {
  const { path, isTree, trouble } = folder;
  const remove = async () => {
    await post("/folders/remove", { path });
    toast(`Zee no longer watches ${isolated(path)}. Its files stay.`);
  };
  const about = h("span", "new", clipped(path), h("span", "note", role(folder)), trouble && h("span", "note warn", capital(trouble)));
  const actions = h("div", { class: "actions", role: "group", "aria-label": path },
    button("quiet changes-folders", () => edit(folder), "Change"),
    confirmButton("close", "Remove", "Stop watching it?", remove, "changes-folders"),
  );
  return h("li", "row plain", about, !isTree && actions);
}

export function startFolders() {
  const [form, switcher] = [addForm(), fieldById("switcher")];
  const show = liveList(byId("folder-list"), (/** @type {Folder} */ folder) => row(folder, form.edit));
  byId("folder-list").after(form.element);
  switcher.addEventListener("change", () => showFolder(switcher.value));

  onChange((state) => state.folders, ({ folder: shown, folders, changesFolders }) => {
    keepingFocus(() => show(folders), () => headingOf("folders"));
    document.body.classList.toggle("fixed-folders", !changesFolders);
    const watched = folders.filter(({ trouble }) => !trouble);
    const label = (/** @type {string} */ path) => (watched.filter((other) => nameOf(other.path) === nameOf(path)).length > 1 ? path : nameOf(path));
    fill(switcher, ...watched.map(({ id, path }) => new Option(label(path), id, false, path === shown)));
    switcher.hidden = watched.length < 2;
    byId("folder").hidden = !switcher.hidden;
  });
}
