// Questions that the server left out follow the paper: as they come near the screen or the keyboard, and
// anyway within minutes, so that they are there if the connection drops later.

import { addGrids, call } from "./fields.js";

const NOT_BEFORE = 30000; // while the rest of the class is still starting
const WITHIN = 270000; // after that
const RETRY = 3000;

// `arrived` is given each one once it is on the page. Those in `urgent`, by number, are fetched at once.
export function fetchLateQuestions(urgent, arrived) {
  const begun = new Set();

  async function load(late) {
    const html = await call(`/stems/${late.dataset.stem}`).then((reply) => reply.ok && reply.text()).catch(() => null);
    if (typeof html !== "string") return setTimeout(load, RETRY, late);
    late.innerHTML = html; // Rendered and escaped by the server.
    delete late.dataset.stem;
    addGrids(late);
    arrived(late);
  }

  function begin(late) {
    if (!begun.has(late)) load(late);
    begun.add(late);
  }

  const nearby = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => begin(entry.target)),
    { rootMargin: "300px" },
  );
  for (const late of document.querySelectorAll("[data-stem]")) {
    nearby.observe(late);
    late.parentElement.previousElementSibling.addEventListener("focusin", () => begin(late));
    setTimeout(begin, urgent.includes(Number(late.dataset.stem)) ? 0 : NOT_BEFORE + Math.random() * WITHIN, late);
  }
}
