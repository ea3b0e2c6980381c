// Draws Zee, and sets the mood that zee.css shows.

/** Puts the drawing into each `.zee`. It is inlined because a style sheet cannot reach into an `img`. */
export async function drawZee() {
  const drawing = new DOMParser().parseFromString(await (await fetch("/zee.svg")).text(), "image/svg+xml");
  for (const frame of document.querySelectorAll(".zee")) frame.append(document.importNode(drawing.documentElement, true));
}

/** @param {HTMLElement} frame @param {string} mood @param {number} questions */
export function setMood(frame, mood, questions) {
  frame.dataset.mood = mood;
  frame.setAttribute("aria-label", `Zee is ${mood}`);
  frame.querySelector(".count")?.replaceChildren(questions > 99 ? "99+" : String(questions || "?"));
}
