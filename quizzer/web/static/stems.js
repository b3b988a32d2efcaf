// Question texts that the server left out follow the paper: as they come near the screen, and anyway within
// minutes, so that they are there if the connection drops later.

import { call } from "./fields.js";

const WITHIN = 300000;
const RETRY = 3000;
const begun = new Set();

async function load(stem) {
  const html = await call(`/stems/${stem.dataset.stem}`).then((reply) => reply.ok && reply.text()).catch(() => null);
  if (typeof html === "string") stem.innerHTML = html; // Rendered and escaped by the server.
  else setTimeout(load, RETRY, stem);
}

function begin(stem) {
  if (!begun.has(stem)) load(stem);
  begun.add(stem);
}

const nearby = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => begin(entry.target)),
  { rootMargin: "300px" },
);
for (const stem of document.querySelectorAll("[data-stem]")) {
  nearby.observe(stem);
  setTimeout(begin, Math.random() * WITHIN, stem);
}
