// Saving a paper as it is typed, and its clock.
//
// Each edit is stamped with the server's time, and the server keeps the latest stamp, so saves may cross or
// be sent twice. A part reads "Saved" only when the server has replied that it holds that very text.

import { call, setTyped, showReading, typedIn } from "./fields.js";
import { fetchLateQuestions } from "./stems.js";

const PAUSE = 500; // after the last key
const LONGEST_WAIT = 3000; // while the typing never pauses
const RETRY = 2000;
const LAST_MOMENTS = 5000; // when every key is saved at once
const CLOCK_CHECK = 60000;
const WARNINGS = [10, 5, 1]; // minutes left

const find = (selector) => document.querySelector(selector);
const words = find("#bar").dataset;
const unsaved = new Map(); // Each part's latest edit, until the server has it.
const timers = new Map();
let carried = JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]"); // Edits whose part is yet to come.
let deadline, offset;
let lastStamp = Number(words.stamp);
let trouble = "";
let isOver = false;

const serverNow = () => Date.now() + offset;
const timeLeft = () => (deadline ? deadline - serverNow() : Infinity);
const hasUnsaved = () => unsaved.size + carried.length > 0;
const isBlank = (part) => !typedIn(part).trim();

function setClock(timing) {
  [deadline, offset] = [Number(timing.deadline), timing.now - Date.now()];
}

function end() {
  if (isOver) return;
  isOver = true;
  sessionStorage.removeItem(location.pathname);
  location.reload();
}

function blankItems() {
  const blanks = [...document.querySelectorAll("[data-item], [data-stem]")].filter(isBlank);
  return [...new Set(blanks.map(({ dataset }) => dataset.item ?? dataset.stem))];
}

function showState() {
  const state = hasUnsaved() ? trouble || words.saving : words.allSaved;
  const isFailing = Boolean(unsaved.size && trouble);
  if (isFailing !== find("#bar").classList.contains("failing")) find("#announcer").textContent = state;
  find("#state").textContent = state;
  find("#bar").classList.toggle("failing", isFailing);
  const blanks = blankItems();
  for (const step of document.querySelectorAll(".steps a")) step.classList.toggle("done", !blanks.includes(step.textContent));
}

// What is not saved yet survives a reload too.
function keepUnsaved() {
  sessionStorage.setItem(location.pathname, JSON.stringify([...unsaved.values(), ...carried]));
}

function showPart(part, text, state) {
  Object.assign(part.querySelector(".saving"), { textContent: text, className: `saving ${state}` });
  showState();
}

function later(part, delay) {
  clearTimeout(timers.get(part));
  timers.set(part, setTimeout(save, delay, part));
}

function accept(part, edit, held) {
  setClock(held);
  lastStamp = Math.max(lastStamp, held.stamp);
  trouble = "";
  if (unsaved.get(part) !== edit) return;
  unsaved.delete(part);
  const isOvertaken = held.stamp > edit.stamp && held.typed !== edit.typed;
  if (held.typed !== edit.typed) setTyped(part, held.typed);
  showReading(part, held.reading);
  showPart(part, isOvertaken ? words.overtaken : words.saved, isOvertaken ? "failing" : "");
  keepUnsaved();
}

async function save(part) {
  const edit = unsaved.get(part);
  if (!edit) return;
  edit.since = serverNow();
  let status;
  try {
    const reply = await call("/answers", edit);
    if (reply.ok) return accept(part, edit, await reply.json());
    status = reply.status;
  } catch {
    status = 0; // The connection dropped or timed out.
  }
  if (status === 409) return end();
  if (unsaved.get(part) !== edit) return;
  trouble = status === 401 || status === 403 ? words.signedOut : words.failing;
  showPart(part, trouble, "failing");
  later(part, RETRY * (0.5 + Math.random()));
}

function queue(part, edit) {
  unsaved.set(part, edit);
  lastStamp = Math.max(lastStamp, edit.stamp);
  showPart(part, words.saving, "pending");
  const isUrgent = timeLeft() < LAST_MOMENTS || serverNow() - edit.since > LONGEST_WAIT;
  later(part, isUrgent || !part.querySelector(".answer") ? 0 : PAUSE);
}

function edited(part) {
  queue(part, {
    item: Number(part.dataset.item),
    part: Number(part.dataset.part),
    typed: typedIn(part),
    stamp: Math.max(lastStamp + 1, serverNow()),
    since: unsaved.get(part)?.since ?? serverNow(),
  });
  keepUnsaved();
}

const saveAll = () => Promise.all([...unsaved.keys()].map(save));

// The server alone says when time is up, and extra time may have been given meanwhile.
async function checkClock() {
  const reply = await call("/clock").catch(() => null);
  if (reply?.status === 409) end();
  else if (reply?.ok) setClock(await reply.json().catch(() => ({ deadline, now: serverNow() })));
  setTimeout(checkClock, Math.min(CLOCK_CHECK, Math.max(timeLeft(), RETRY / 2)));
}

function tick() {
  const seconds = Math.max(0, Math.ceil(timeLeft() / 1000));
  const digits = [Math.floor(seconds / 60) % 60, seconds % 60].map((count) => String(count).padStart(2, "0"));
  find("#clock").textContent = (seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "") + digits.join(":");
  find("#clock").classList.toggle("short", seconds <= 300);
  const minutes = seconds / 60;
  if (WARNINGS.includes(minutes)) find("#announcer").textContent = words.warning.replace("{minutes}", minutes);
}

function attend(root) {
  for (const part of root.querySelectorAll("[data-item]")) {
    part.addEventListener("input", () => edited(part));
    part.querySelector(".clear")?.addEventListener("click", () => {
      setTyped(part, "");
      edited(part);
    });
    const edit = carried.find((one) => one.item === Number(part.dataset.item) && one.part === Number(part.dataset.part));
    if (!edit) continue;
    carried = carried.filter((other) => other !== edit);
    setTyped(part, edit.typed);
    queue(part, edit);
  }
  showState();
}

setClock(words);
attend(document);
fetchLateQuestions(carried.map((edit) => edit.item), attend);
setTimeout(checkClock, Math.min(CLOCK_CHECK, timeLeft()));
if (deadline) {
  tick();
  setInterval(tick, 500);
}

addEventListener("online", saveAll);
document.addEventListener("visibilitychange", saveAll);
addEventListener("beforeunload", (event) => {
  if (hasUnsaved() && !isOver) event.preventDefault();
});

find("#finish").addEventListener("click", () => {
  find("#blanks b").textContent = blankItems().join(", ");
  find("#blanks").hidden = !blankItems().length;
  find("#unsaved").hidden = true;
  find("dialog").showModal();
});
find("#hand-in").addEventListener("click", async (event) => {
  event.preventDefault();
  await saveAll();
  find("#unsaved").hidden = !hasUnsaved();
  if (!hasUnsaved()) event.target.form.submit();
});
