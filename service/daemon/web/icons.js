// Line icons on a grid of 24.

const SVG = "http://www.w3.org/2000/svg";
const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const PAGE = "M6 3h8l5 5v13H6zM14 3v5h5";

const PATHS = {
  arrow: "M5 12h14M14 7l5 5-5 5",
  box: "M4 7.5 12 3l8 4.5v9L12 21l-8-4.5zM4 7.5l8 4.5 8-4.5M12 12v9",
  calendar: "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4M8 14h3",
  check: "M5 13l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6 6 18",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  file: PAGE,
  files: "M9 3h7l4 4v11H9zM16 3v4h4M9 6.5H4.5V21H16v-3",
  folder: "M3 6h6l2 2.5h10V19H3z",
  history: `${RING}M12 7v5l3.5 2`,
  home: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
  minus: "M6 12h12",
  next: "M9 5l7 7-7 7",
  pause: "M6.5 5h3.5v14H6.5zM14 5h3.5v14H14z",
  pencil: "M5 19l1-4L16 5l3 3L9 18zM14 7l3 3",
  picture: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9h.01",
  play: "M8 5l11 7-11 7z",
  plus: "M6 12h12M12 6v12",
  power: "M12 3v8M7 6.5a7.5 7.5 0 1 0 10 0",
  previous: "M15 5l-7 7 7 7",
  receipt: "M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 20 20",
  slides: "M3 4h18v12H3zM12 16v4M8 20h8M8 12v-2M12 12V8M16 12V9",
  table: "M4 4h16v16H4zM4 9h16M4 14.5h16M10 4v16",
  text: `${PAGE}M9.5 12.5h6M9.5 16.5h6`,
  ticket: "M3 6h18v4a2 2 0 0 0 0 4v4H3v-4a2 2 0 0 0 0-4zM15 8.5v1M15 11.5v1M15 14.5v1",
  tidy: "M10 7l2 5 5 2-5 2-2 5-2-5-5-2 5-2zM18 3v6M15 6h6",
  trash: "M5 7h14M10 4h4M7 7l1 13h8l1-13M10.5 11v5M13.5 11v5",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  window: "M3 5h18v14H3zM3 9h18M6 7h.01",
  warning: "M12 4l9.5 16h-19zM12 10v4M12 17h.01",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}

/** Gives each element of index.html the icon that its `data-icon` names. */
export function placeIcons() {
  for (const element of document.querySelectorAll("[data-icon]")) {
    element.prepend(icon(/** @type {IconName} */ (element.getAttribute("data-icon"))));
  }
}
