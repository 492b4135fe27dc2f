// Results as you type, and the arrow keys among them.
import { $, $$, fetchPage, toast } from "./site.js";

const form = $("#search");
const box = $("#q");
const hits = () => $$(".hit h2 a");
const longestAddress = 8000;
const pause = 90;
let timer, pending;

box.setSelectionRange(box.value.length, box.value.length);

// search reports whether the results now shown are those of the form.
async function search(submitter) {
  clearTimeout(timer);
  pending?.abort();
  pending = new AbortController();
  const query = new URLSearchParams([...new FormData(form, submitter)].filter(([, value]) => value));
  try {
    const page = await fetchPage("/", { method: "POST", body: query, signal: pending.signal });
    $("#results").replaceWith($("#results", page));
  } catch (error) {
    if (error.name !== "AbortError") toast(error.message);
    return false;
  }
  const text = query.toString();
  history.replaceState(null, "", text && text.length < longestAddress ? `/?${text}` : "/");
  return true;
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, pause);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const shown = hits().length;
  if ((await search(event.submitter)) && event.submitter) hits()[shown]?.focus();
});

// The link itself holds only the start of a long paste.
document.addEventListener("click", (event) => {
  if (event.target.id !== "unfiltered") return;
  event.preventDefault();
  for (const filter of $$(".filters [name]")) filter.value = "";
  box.focus();
  search();
});

box.addEventListener("keydown", async (event) => {
  if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter") {
    event.preventDefault();
    if (await search()) hits()[0]?.click();
  } else if (event.key === "ArrowDown" && !box.value.includes("\n", box.selectionEnd)) {
    event.preventDefault();
    hits()[0]?.focus();
  }
});

document.addEventListener("keydown", (event) => {
  const all = hits();
  const at = all.indexOf(event.target);
  const next = { ArrowDown: all[at + 1], ArrowUp: all[at - 1] ?? box, Escape: box }[event.key];
  if (at < 0 || !next) return;
  event.preventDefault();
  next.focus();
});

// Going back restores a paste that was too long for the address, but not its results.
addEventListener("pageshow", () => {
  if (box.value !== box.defaultValue) search();
});
