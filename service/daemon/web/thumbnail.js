// Pictures of files. An `img` cannot send the token, so each is fetched and shown as a blob.

/** @import {FileRef} from "./types.js" */
import { fileRoute, request } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { lookOf } from "./kinds.js";
import { onChange } from "./live.js";

/** Leaves connections, and the daemon's time, for searches. */
const AT_ONCE = 2;
const REMEMBERED = 300;

/** Null for a file that has no picture. @type {Map<string, Blob?>} */
const pictures = new Map();
/** The route of each frame that has yet to come into sight. @type {Map<Element, string>} */
const unseen = new Map();
/** @type {[Element, string][]} */
const queue = [];
let loading = 0;

// A file keeps its id when its content changes.
onChange((state) => [state.revision, state.waiting], () => pictures.clear());

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const route = unseen.get(target);
    if (isIntersecting && route) queue.push([target, route]);
  }
  for (const frame of [...unseen.keys()].filter((frame) => !frame.isConnected).concat(queue.map(([frame]) => frame))) {
    observer.unobserve(frame);
    unseen.delete(frame);
  }
  for (let free = AT_ONCE - loading; free > 0; free--) work();
}, { rootMargin: "300px" });

async function work() {
  loading++;
  for (let next; (next = queue.shift()); ) if (next[0].isConnected) await paint(...next);
  loading--;
}

/** @param {string} route */
async function pictureAt(route) {
  if (pictures.has(route)) return pictures.get(route);
  const reply = await request(route);
  const picture = reply.status === 204 ? null : await reply.blob();
  pictures.set(route, picture);
  if (pictures.size > REMEMBERED) pictures.delete(pictures.keys().next().value ?? "");
  return picture;
}

/** Null if there is none, or on any failure. @param {string} route */
export async function pictureOf(route) {
  const picture = await pictureAt(route).catch(() => null);
  // A blob takes this page's origin, so only a JPEG may become one.
  if (picture?.type !== "image/jpeg") return null;
  const image = h("img", { alt: "", src: URL.createObjectURL(picture) });
  const isSound = await image.decode().then(() => true, () => false);
  URL.revokeObjectURL(image.src);
  return isSound ? image : null;
}

/** Without a picture, the stand-in stays. @param {Element} frame @param {string} route */
async function paint(frame, route) {
  const image = await pictureOf(route);
  if (image) frame.append(image);
}

/** @param {FileRef} file */
export function standIn({ path, category }) {
  const [family, picture] = lookOf(category);
  const extension = /\.([a-z0-9]{1,6})$/i.exec(path)?.[1];
  return h("span", { class: "thumbnail", "data-family": family, "aria-hidden": "true" }, h("span", "stand-in", icon(picture), extension));
}

/** A small picture, loaded when it comes into sight. @param {FileRef} file */
export function thumbnail(file) {
  const frame = standIn(file);
  if (!file.id) return frame;
  const route = fileRoute(file.id, "thumbnail");
  if (pictures.has(route)) {
    paint(frame, route);
  } else {
    unseen.set(frame, route);
    observer.observe(frame);
  }
  return frame;
}
