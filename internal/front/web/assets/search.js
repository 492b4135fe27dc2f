// Results as you type, and the arrow keys among them.
import { addressOf } from "./address.js";
import { $, $$, toast } from "./dom.js";
import { loadWith, refresh, settled } from "./live.js";
import { fetchPage, post } from "./request.js";
import { attempt } from "./site.js";

const form = $("#search");
const box = $("#q");
const results = $("#results");
const hits = () => $$(".hit h2 a");
const longestAddress = 500_000; // browsers and the server take about a million characters
const pause = 90;
let limit = new URLSearchParams(location.search).get("limit");
let timer;

const query = () => new URLSearchParams([...new FormData(form), ["limit", limit]].filter(([, value]) => value));

// harmless is the last text in which the server has found no secret.
let harmless = "secret" in results.dataset ? null : query().get("q");

// The history entry holds the whole query. The address, which is kept and shared, holds what is harmless and fits.
function remember(place) {
  const shown = query();
  const asked = shown.toString();
  if (asked.length > longestAddress || shown.get("q") !== harmless) shown.delete("q");
  history.replaceState({ asked, place }, "", addressOf(shown.size ? `/?${shown}` : "/"));
}

// From a change of the query until its answer, the results are busy. If no answer comes, they are hidden.
loadWith(async (signal) => {
  const body = query();
  const page = await fetchPage("/", { method: "POST", body, signal });
  if (!("secret" in $("#results", page).dataset)) harmless = body.get("q");
  return page;
});

async function search() {
  clearTimeout(timer);
  timer = null;
  remember();
  results.ariaBusy = "true";
  const isShown = await refresh();
  if (!timer) results.ariaBusy = null;
  remember(history.state?.place);
  return isShown;
}

form.addEventListener("input", () => {
  limit = null;
  results.ariaBusy = "true";
  clearTimeout(timer);
  timer = setTimeout(search, pause);
});

form.addEventListener("submit", async (event) => {
  if (event.submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  const isMore = event.submitter?.name === "limit";
  const shown = hits().length;
  if (isMore) limit = event.submitter.value;
  if ((await search()) && isMore) hits()[shown]?.focus();
});

document.addEventListener("click", (event) => {
  const hit = event.target.closest(".hit");
  if (hit) remember({ hit: hit.id, scroll: scrollY });
  if (event.target.id !== "unfiltered") return;
  event.preventDefault(); // the link itself holds only the start of a long paste
  for (const filter of $$(".filters [name]")) filter.value = "";
  box.focus();
  search();
});

// A verdict is about the text in the box, so the hit must be an answer to that text.
document.addEventListener("click", ({ target }) => {
  const { note } = target.dataset;
  if (!note) return;
  if (results.ariaBusy) return toast("These results are of an earlier text. Look at the new ones, then click again.");
  const about = { note, output: box.value };
  attempt(target, async () => {
    if (target.value === "undo") await post("/api/verdict/undo", about);
    else await post("/api/verdict", { ...about, confirmed: target.value === "confirm" });
    await search();
  });
});

function move(key) {
  const all = hits();
  const at = all.indexOf(document.activeElement);
  if (key === "Enter") all[Math.max(at, 0)]?.click();
  else ({ ArrowDown: all[at + 1], ArrowUp: all[at - 1] ?? box, Escape: box })[key]?.focus();
}

function isMove({ target, key, isComposing, shiftKey, ctrlKey, metaKey }) {
  if (isComposing || shiftKey || ctrlKey || metaKey) return false;
  if (target !== box) return hits().includes(target) && ["ArrowDown", "ArrowUp", "Escape", "Enter"].includes(key);
  return key === "Enter" || (key === "ArrowDown" && !box.value.includes("\n", box.selectionEnd));
}

// Keys wait, in their order, for the results of the query that was there when they were pressed.
let moves = Promise.resolve();
document.addEventListener("keydown", (event) => {
  if (!isMove(event)) return;
  event.preventDefault();
  if (timer || $("#stale").textContent) search();
  moves = moves.then(settled).then((isShown) => isShown && !timer && move(event.key));
});

// A reload, or the way back, brings the query and the place in the list.
async function resume({ asked, place } = {}) {
  if (asked !== undefined && asked !== query().toString()) {
    const values = new URLSearchParams(asked);
    for (const field of $$("[name]", form)) field.value = values.get(field.name) ?? "";
    limit = values.get("limit");
    await search();
  }
  const hit = place && document.getElementById(place.hit);
  if (hit) {
    $("h2 a", hit).focus({ preventScroll: true });
    scrollTo(0, place.scroll);
    remember(place);
  } else {
    box.focus({ preventScroll: true });
    box.setSelectionRange(box.value.length, box.value.length);
  }
}
resume(history.state ?? undefined);
