// The first run: choosing folders, and a first plan. Nothing moves until the user agrees.

/** @import {Child} from "./dom.js" */
/** @import {Plan, State} from "./types.js" */
import { get, post } from "./api.js";
import { button } from "./controls.js";
import { byId, fill, h, isolated, setText } from "./dom.js";
import { capital, count, nameOf } from "./format.js";
import { connect, disconnect, onState } from "./live.js";
import { meter } from "./meter.js";
import { moveCells, targetOf } from "./move-row.js";
import { pathField } from "./path-field.js";
import { canMove, isHeld } from "./plan-list.js";
import { messageOf } from "./toast.js";
import { setMood } from "./zee.js";

/** The first plan is a taste, so that it comes soon. */
const NEWEST = 8;

const refusal = h("p", { class: "refusal wrap", role: "alert" });

/** @param {string} mood @param {string} title @param {string} text @param {...Child} rest */
function show(mood, title, text, ...rest) {
  setMood(byId("host"), mood, 0);
  const heading = h("h1", { tabindex: "-1" }, title);
  fill(byId("step"), heading, h("p", "muted", text), ...rest, refusal);
  heading.focus();
}

/** A button that shows its failure below the step. @param {string} className @param {() => Promise<unknown>} action @param {string} label */
const stepButton = (className, action, label) => button(className, () => action().catch((error) => setText(refusal, messageOf(error))), label);

/** @param {string} type @param {string} name @param {string} value @param {string} label @param {boolean} checked */
const option = (type, name, value, label, checked) =>
  h("label", "option", Object.assign(h("input", { type, name, value }), { checked }), h("span", "wrap", label));

async function choose() {
  /** @type {{downloads: string?, desktop: string?, documents: string?}} */
  const { downloads, desktop, documents } = await get("/first-run");
  const [another, tree] = [pathField("Another folder", "~/Scans"), pathField("Which folders?", "~/Documents")];
  const usual = [downloads, desktop].filter((path) => path !== null);
  const form = h("div", "form card",
    h("fieldset", {}, h("legend", {}, "Where do new files land?"),
      ...usual.map((path) => option("checkbox", "folder", path, nameOf(path), path === downloads)),
      another.element),
    h("fieldset", {}, h("legend", {}, "Where should they go?"),
      documents && option("radio", "tree", documents, `Into my folders in ${isolated(nameOf(documents))}, the way I have been filing`, true),
      option("radio", "tree", "", "Into new folders, right where they land", !documents),
      option("radio", "tree", "?", "Into other folders of mine", false),
      tree.element),
  );
  const chosen = (/** @type {string} */ name) => [...form.querySelectorAll("input")].filter((input) => input.name === name && input.checked).map(({ value }) => value);
  const showTree = () => (tree.element.hidden = chosen("tree")[0] !== "?");
  form.addEventListener("change", showTree);
  showTree();
  const next = async () => {
    const paths = [...chosen("folder"), another.input.value.trim()].filter(Boolean);
    const into = tree.element.hidden ? chosen("tree")[0] || undefined : tree.input.value;
    if (!paths.length) throw new Error("Choose at least one folder.");
    await post("/first-run/try", { folders: paths.map((path) => ({ path, into })) });
  };
  show("asking", "Hello, I am Zee", "I give your downloads good names, put them where they belong, and find them again. Your files never leave this computer.",
    form, h("div", "actions", stepButton("primary", next, "Show me a plan")));
}

/** @param {string?} plan The plan to carry out, if any. */
async function agree(plan) {
  // The state is about to change, which would reload the page half-way.
  disconnect();
  await post("/first-run/agree");
  if (plan) await post("/run", { plan });
  location.hash = plan ? "history" : "home";
  location.reload();
}

/** @param {State} state */
async function tryOut({ folder }) {
  const back = stepButton("", () => post("/first-run/try", { folders: [] }), "Back");
  const work = meter();
  onState(work.update);
  show("thinking", "Getting ready", "The first time, I download my models, about 1 GB, and read your newest files. Nothing moves.", work.element, h("div", "actions", back));
  /** @type {Plan} */
  const { plan, items } = await post("/plan", { limit: NEWEST }).catch((error) => {
    setText(refusal, messageOf(error));
    return { plan: null, items: [] };
  });
  const moving = items.filter((item) => canMove(item) && !isHeld(item));
  const rows = items.filter(canMove).map((item) => h("li", "row first", ...moveCells(item.name, targetOf(item), isHeld(item) && `I would ask you first. ${capital(item.reason)}`)));
  const promise = `If you start, I file what arrives in your folders from now on, and ask when I am unsure. Every move can be taken back.`;
  const starts = moving.length
    ? [stepButton("", () => agree(null), "Start, and leave these"), stepButton("primary", () => agree(plan), `Start, and move ${count(moving.length, "file")}`)]
    : [stepButton("primary", () => agree(null), "Start")];
  show("asking", rows.length ? `This is what I would do in ${isolated(nameOf(folder))}` : "Ready", promise, rows.length > 0 && h("ul", "card", ...rows), h("div", "actions", back, ...starts));
}

/** @param {State} state */
export function startWelcome(state) {
  byId("welcome").hidden = false;
  // A change of folders ends the stream for a moment too, and then reloads the page.
  connect(() => {}, true);
  (state.firstRun === "trying" ? tryOut(state) : choose()).catch((error) => show("dizzy", "That did not work", messageOf(error)));
}
