// A file's pages: turning them, zooming, and marking the place that matched.

/** @import {FileRef, Page, Passage} from "./types.js" */
import { fileRoute, get } from "./api.js";
import { button } from "./controls.js";
import { clipped, fill, h, setText } from "./dom.js";
import { icon } from "./icons.js";
import { marked } from "./marks.js";
import { pictureOf, standIn } from "./thumbnail.js";
import { messageOf } from "./toast.js";

const ZOOMS = [1, 1.5, 2, 3, 4];
/** The longer side of a page's picture, in pixels: when it fits the stage, and when it is zoomed. */
const SIDES = { whole: 1400, zoomed: 2800 };
/** A passage with none of the query's words has so many of its rows marked. */
const ROWS_MARKED = 3;

/** The rows of the passage that hold its words, or else its first. @param {Page} page @param {Passage?} passage */
function matchingRows({ rows }, passage) {
  if (!passage || rows.every(({ end }) => end <= passage.offset)) return [];
  const first = rows.findIndex(({ end }) => end > passage.offset);
  if (!rows[first].text.includes(passage.text.split("\n")[0].trim())) return [];
  const within = rows.slice(first, first + passage.text.split("\n").length);
  const holding = within.filter(({ text }) => passage.marks.some((mark) => text.includes(mark)));
  return holding.length ? holding : within.slice(0, ROWS_MARKED);
}

/** @param {HTMLImageElement} image @param {Page} page @param {Passage?} passage */
function drawn(image, page, passage) {
  const shape = image.naturalWidth / image.naturalHeight;
  const sheet = h("div", "paper", image);
  sheet.style.setProperty("--shape", String(shape));
  for (const { frame } of matchingRows(page, passage)) {
    if (!frame) continue;
    const [left, top, right, bottom] = frame.map((length) => length * 100);
    Object.assign(sheet.appendChild(h("mark")).style, { left: `${left}%`, width: `${right - left}%`, top: `${top * shape}%`, height: `${(bottom - top) * shape}%` });
  }
  return sheet;
}

/** @param {Page} page @param {Passage?} passage */
function written(page, passage) {
  const matching = new Set(matchingRows(page, passage));
  return h("pre", {}, ...page.rows.map((row) => h("span", matching.has(row) ? "matching" : "", ...marked(`${row.text}\n`, passage?.marks ?? []))));
}

/** Opens at the file's passage, if it has one. @param {FileRef & {id: string}} file */
export function pagesOf(file) {
  const passage = file.passage ?? null;
  const stage = h("div", { class: "stage", tabindex: "0", role: "group", "aria-label": "The page" }, standIn(file));
  const [place, member] = [h("span", { class: "small", role: "status" }), h("span", "muted small member")];
  /** @type {Page?} */
  let shown = null;
  let [zoom, turns] = [0, 0];

  /** @param {string} which The query of `/files/{id}/page`. */
  async function turn(which) {
    const turn = ++turns;
    try {
      /** @type {Page} */
      const page = await get(fileRoute(file.id, `page?${which}`));
      const image = page.hasPicture && (await pictureOf(fileRoute(file.id, `thumbnail?page=${page.number}&size=${zoom ? SIDES.zoomed : SIDES.whole}`)));
      if (turn !== turns) return;
      const isAnother = shown?.number !== page.number;
      shown = page;
      fill(stage, image ? drawn(image, page, passage) : page.rows.some(({ text }) => text) ? written(page, passage) : standIn(file));
      setText(place, `Page ${page.number} of ${page.count}`);
      fill(member, page.member && clipped(page.member));
      for (const control of [back, place, forth]) control.hidden = page.count === 1;
      if (isAnother) stage.scrollTo(0, 0);
      stage.querySelector(".matching, .paper mark")?.scrollIntoView({ block: isAnother && image ? "nearest" : "center" });
    } catch (error) {
      if (turn === turns) fill(stage, h("p", "empty muted", messageOf(error)));
    }
  }

  const step = (/** @type {number} */ by) => shown && shown.number + by >= 1 && shown.number + by <= shown.count && turn(`number=${shown.number + by}`);
  /** @param {number} by */
  function magnify(by) {
    const wasWhole = !zoom;
    zoom = Math.min(ZOOMS.length - 1, Math.max(0, zoom + by));
    stage.style.setProperty("--zoom", String(ZOOMS[zoom]));
    return wasWhole && zoom && shown?.hasPicture && turn(`number=${shown.number}`);
  }
  /** @param {string} label @param {import("./icons.js").IconName} picture @param {() => unknown} action */
  const control = (label, picture, action) => Object.assign(button("quiet", () => void action(), icon(picture)), { ariaLabel: label, title: label });
  const [back, forth] = [control("Previous page", "previous", () => step(-1)), control("Next page", "next", () => step(1))];
  for (const control of [back, place, forth]) control.hidden = true;
  const bar = h("div", "bar", back, place, forth, member, control("Zoom out", "minus", () => magnify(-1)), control("Zoom in", "plus", () => magnify(1)));
  const element = h("div", "pages", stage, bar);

  /** Says whether it took the key. @param {string} key */
  function press(key) {
    const arrows = zoom ? {} : { ArrowLeft: () => step(-1), ArrowRight: () => step(1) };
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = { PageUp: () => step(-1), PageDown: () => step(1), "+": () => magnify(1), "-": () => magnify(-1), ...arrows };
    const action = actions[key];
    action?.();
    return Boolean(action);
  }
  turn(passage ? `at=${passage.offset}` : "number=1");
  return { element, press };
}
