// The offline paper: keeps a draft in the browser, and saves the answers as a file.
"use strict";

const form = document.querySelector("form");
const parts = [...form.querySelectorAll("[data-part]")];
const { student, paper, counted } = form.dataset;
const draftName = `quizzer:${paper}`;
const nameOf = (part) => `${part.dataset.item}:${part.dataset.part}`;

function typed(part) {
  const field = part.querySelector("textarea, input[type=text]");
  return field ? field.value : [...part.querySelectorAll(":checked")].map((box) => box.value).join(", ");
}

function put(part, text) {
  for (const field of part.querySelectorAll("textarea, input")) {
    if (field.type.startsWith("text")) field.value = text;
    else field.checked = text.split(", ").includes(field.value);
  }
}

function showCount() {
  const answered = parts.filter((part) => typed(part).trim()).length;
  document.querySelector("#count").textContent = counted.replace("{}", answered);
}

// A browser may refuse storage. The paper then still works, and says that it keeps no draft.
function withDraft(action) {
  try {
    action(JSON.parse(localStorage.getItem(draftName)) ?? {});
  } catch {
    document.querySelector("#no-draft").hidden = false;
  }
  showCount();
}

function restore() {
  withDraft((draft) => parts.forEach((part) => put(part, draft[nameOf(part)] ?? "")));
}

function save() {
  const items = new Map();
  for (const part of parts) {
    items.set(part.dataset.item, { ...items.get(part.dataset.item), [part.dataset.part]: typed(part) });
  }
  const answers = [...items].map(([item, answer]) => ({ item: Number(item), answer }));
  const text = JSON.stringify({ student, paper, answers }, null, 2);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = "answers.json";
  link.click();
  document.querySelector("#saved").hidden = false;
}

form.addEventListener("input", (event) => {
  const part = event.target.closest("[data-part]");
  document.querySelector("#saved").hidden = true;
  withDraft((draft) => localStorage.setItem(draftName, JSON.stringify({ ...draft, [nameOf(part)]: typed(part) })));
});
form.addEventListener("submit", (event) => event.preventDefault());
document.querySelector("#save").addEventListener("click", save);
document.querySelector("#clear").addEventListener("click", (event) => {
  if (!confirm(event.target.dataset.question)) return;
  form.reset();
  withDraft(() => localStorage.removeItem(draftName));
});
window.addEventListener("storage", (event) => event.key === draftName && restore());
window.addEventListener("beforeunload", (event) => {
  const unsaved = document.querySelector("#saved").hidden && !document.querySelector("#no-draft").hidden;
  if (unsaved) event.preventDefault();
});
restore();
