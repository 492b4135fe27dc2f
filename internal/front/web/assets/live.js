// Keeping a page true. All of it is brought up to date at once, only the newest answer is shown, and a page that
// cannot be brought up to date says so.
import { currentRoute } from "./address.js";
import { $, $$ } from "./dom.js";
import { morph } from "./morph.js";
import { betweenClicks } from "./pointer.js";
import { fetchPage } from "./request.js";

const main = $("main");
let load = (signal) => fetchPage(currentRoute() + location.search, { signal });
let served = main.innerHTML;
let latest = Promise.resolve(true);
let asking;

// loadWith replaces the way in which a fresh copy of the page is fetched.
export function loadWith(loader) {
  load = loader;
}

// onRefresh runs a step now, and after each change to the page.
export function onRefresh(step) {
  main.addEventListener("refreshed", step);
  step();
}

// refresh resolves once the page is up to date, or with false if it cannot be.
export function refresh() {
  asking?.abort();
  asking = new AbortController();
  latest = update(asking.signal);
  return latest;
}

// settled waits for the refresh that is under way, if there is one.
export const settled = () => latest;

// follow keeps the page up to date while it is in sight. Each look waits for the last, so a slow answer slows the
// page and never piles up requests.
export async function follow() {
  const pause = 1000;
  await latest;
  if (!document.hidden) await refresh();
  setTimeout(follow, pause);
}

async function update(signal) {
  let page, failure;
  try {
    page = await load(signal);
  } catch (error) {
    failure = error;
  }
  await betweenClicks(() => {
    if (signal.aborted) return;
    $("#stale").textContent = failure ? `This page is out of date: ${failure.message}` : "";
    if (page) show($("main", page));
  });
  return signal.aborted ? latest : !failure;
}

function show(fresh) {
  if (fresh.innerHTML === served) return;
  served = fresh.innerHTML;
  const focused = document.activeElement;
  const region = focused.closest("aside");
  markWideBlocks(fresh);
  morph(main, fresh);
  // An element that was moved has lost the focus.
  if (document.activeElement !== focused) (focused.isConnected ? focused : region)?.focus({ preventScroll: true });
  main.dispatchEvent(new Event("refreshed"));
}

// Code with columns scrolls sideways, since wrapped it would stand under the wrong headings. Not every browser lets
// the keyboard reach a block that scrolls.
export function markWideBlocks(root) {
  for (const code of $$("pre > code", root)) {
    if (/\S( {2,}|\t)\S/.test(code.textContent)) code.parentElement.classList.add("wide");
  }
  for (const block of $$(".wide, .diff, .prose table", root)) block.tabIndex = 0;
}
markWideBlocks(main);

// Others write while the operator is in another window, or on another page.
if (!$("#error")) {
  addEventListener("focus", () => refresh());
  addEventListener("pageshow", (event) => event.persisted && refresh());
}
