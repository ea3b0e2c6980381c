// Marks words in a text, which stays text.

import { h } from "./dom.js";

/** @param {string} text @param {string[]} words */
export function marked(text, words) {
  if (!words.length) return [text];
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  const pattern = new RegExp(`(${longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`);
  return text.split(pattern).map((piece, at) => (at % 2 ? h("mark", {}, piece) : piece));
}
