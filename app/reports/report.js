// The search of the wordings, and the line that rejects those that are ticked. It only ever writes text.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const lower = (elements) => elements.map((element) => element.textContent).join(" ").toLowerCase();

const fields = all(".field").map((box) => ({
  box,
  open: box.open,
  text: lower(all(":scope > summary span, :scope > .values", box)),
  rows: all(".wording", box).map((row) => ({ row, text: `${lower(all(".words, .when", row))} ${row.dataset.id}` })),
}));

byId("search").addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  const found = new Set();
  for (const field of fields) {
    for (const { row, text } of field.rows) {
      row.hidden = !matches(`${field.text} ${text}`);
      if (!row.hidden) found.add(row.dataset.id);
    }
    field.box.hidden = !matches(field.text) && field.rows.every(({ row }) => row.hidden);
  }
  // Laying out thousands of rows at each key would stall the typing.
  for (const field of fields) field.box.open = words.length ? found.size <= 300 : field.open;
  for (const rare of all("#rare")) rare.open = words.length > 0;
  byId("found").value = words.length ? `${found.size} wording${found.size === 1 ? "" : "s"}` : "";
});

const bar = byId("rejecting");
const copy = bar.querySelector("button");
const ticks = all(".verdict input");

function showLine() {
  const ids = new Set(ticks.filter((tick) => tick.checked).map((tick) => tick.value));
  byId("line").textContent = `reject: [${[bar.dataset.rejected, ...ids].filter(Boolean).join(", ")}]`;
  copy.textContent = "Copy";
  bar.hidden = !ids.size;
}

document.addEventListener("change", ({ target }) => {
  if (target.type === "checkbox") {
    for (const tick of ticks) if (tick.value === target.value) tick.checked = target.checked;
    showLine();
  } else if (target.type === "radio") {
    // On a narrow page, the card that has just closed may have moved this sentence out of sight.
    target.parentElement.scrollIntoView({ block: "nearest" });
  }
});
// A browser may restore the ticks when the page is loaded again.
addEventListener("pageshow", showLine);

copy.addEventListener("click", async () => {
  getSelection().selectAllChildren(byId("line"));
  await navigator.clipboard.writeText(byId("line").textContent);
  copy.textContent = "Copied";
});

// A narrow page has its cards inside the text, so none is open until it is asked for.
if (matchMedia("(max-width: 980px)").matches) for (const radio of all(".sentence input")) radio.checked = false;
