// The live preview of a practice answer.

import { call, showReading, typedIn } from "./fields.js";

const PAUSE = 300;
const form = document.querySelector(".asking");
const field = form?.querySelector(".answer");
let timer;

async function preview() {
  const typed = typedIn(form);
  const reading = await call("/reading", { typed }).then((reply) => reply.ok && reply.json()).catch(() => null);
  if (typed === typedIn(form)) showReading(form, reading || { html: "", is_readable: true });
}

if (field) {
  field.setSelectionRange(field.value.length, field.value.length);
  form.addEventListener("input", () => {
    form.querySelector("#remark")?.remove();
    clearTimeout(timer);
    timer = setTimeout(preview, PAUSE);
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.querySelector("[value=answer]").click();
  });
  if (field.value && !form.querySelector("#remark.warn")) preview();
  // On a phone, the keyboard would cover a question that has not been read yet.
  if (matchMedia("(pointer: fine)").matches) form.querySelector(".answer:not([hidden]), .grid input").focus({ preventScroll: true });
}
