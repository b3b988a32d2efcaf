// Answer fields: their text, their grids and their previews. A grid only edits the text field behind it.

const TIMEOUT = 10000;

export function call(path, body) {
  return fetch(location.pathname + path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", "X-CSRF-Token": document.querySelector("meta[name=csrf]").content },
    body: body && JSON.stringify(body),
    keepalive: true,
    signal: AbortSignal.timeout(TIMEOUT),
  });
}

export function typedIn(part) {
  const ticked = [...part.querySelectorAll(".option :checked")].map((box) => box.value);
  return part.querySelector(".answer")?.value ?? ticked.join(", ");
}

export function setTyped(part, typed) {
  for (const box of part.querySelectorAll(".option input")) box.checked = typed.includes(box.value);
  const field = part.querySelector(".answer");
  if (field) {
    field.value = typed;
    field.dispatchEvent(new Event("replaced"));
  }
}

export function showReading(part, { html, is_readable }) {
  const reading = part.querySelector(".reading");
  reading.innerHTML = html; // Rendered and escaped by the server.
  reading.classList.toggle("unreadable", !is_readable);
}

// The entries of text that the grid itself could have written, or else null.
function entriesOf(text, rows, columns) {
  if (!text.trim()) return Array(rows * columns).fill("");
  const found = text.match(/^\s*\[\[(.*)\]\]\s*$/)?.[1].split(/\]\s*,\s*\[/).map((row) => row.split(","));
  const fits = found?.length === rows && found.every((row) => row.length === columns);
  return fits ? found.flat().map((entry) => entry.trim()) : null;
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function addGrid(field) {
  const [rows, columns] = field.dataset.grid.split(" ").map(Number);
  const grid = element("div", { className: "grid", role: "group" });
  grid.setAttribute("aria-labelledby", field.getAttribute("aria-labelledby"));
  grid.style.setProperty("--columns", columns);
  const cells = Array.from({ length: rows * columns }, (_, place) => {
    const [row, column] = [Math.floor(place / columns) + 1, (place % columns) + 1];
    const ariaLabel = field.dataset.cell.replace("{row}", row).replace("{column}", column);
    return element("input", { ariaLabel, autocomplete: "off", autocapitalize: "off", spellcheck: false, maxLength: 100 });
  });
  const toggle = element("button", { type: "button", className: "plain small" });
  grid.append(...cells);
  field.after(grid, toggle);

  function show(asGrid) {
    const entries = entriesOf(field.value, rows, columns);
    entries?.forEach((entry, place) => (cells[place].value = entry));
    field.hidden = asGrid && Boolean(entries);
    grid.hidden = !field.hidden;
    toggle.hidden = !entries;
    toggle.textContent = field.hidden ? field.dataset.toText : field.dataset.toGrid;
  }
  const focus = () => (field.hidden ? cells[0] : field).focus();

  grid.addEventListener("input", () => {
    const values = cells.map((cell) => cell.value.trim());
    const lines = Array.from({ length: rows }, (_, row) => values.slice(row * columns, (row + 1) * columns).join(", "));
    field.value = values.some(Boolean) ? `[[${lines.join("], [")}]]` : "";
  });
  grid.addEventListener("keydown", (event) => {
    const step = { ArrowDown: columns, ArrowUp: -columns }[event.key];
    if (step) cells[cells.indexOf(event.target) + step]?.focus();
  });
  field.addEventListener("input", () => show(false));
  field.addEventListener("replaced", () => show(field.hidden));
  toggle.addEventListener("click", () => {
    show(!field.hidden);
    focus();
  });
  show(true);
  if (field.autofocus) focus();
}

export function addGrids(root) {
  for (const field of root.querySelectorAll("[data-grid]:not([data-grid=''])")) addGrid(field);
}

addGrids(document);
