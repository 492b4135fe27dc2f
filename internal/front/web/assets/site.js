// What every page does: carrying out actions, copying, following a link to a heading, and the shared keys.
import { addressOf } from "./address.js";
import { $, $$, isTyping, toast } from "./dom.js";
import "./live.js";

// attempt carries out an action and shows its failure. Actions take turns, so each sees what the last one did.
// The form or button that it comes from is busy meanwhile, and starts no second one.
let turn = Promise.resolve();
export function attempt(source, action) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  toast(""); // what was said of the last try is not about this one
  turn = turn.then(action).catch((error) => toast(error.message)).finally(() => (source.ariaBusy = null));
}

export async function copy(text) {
  await navigator.clipboard.writeText(text);
  toast("Copied.", 2);
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.copy) copy(target.dataset.copy).catch((error) => toast(error.message));
});

// Headings have no ids, which could be those of the page's own parts. A fragment names one as it does on GitHub,
// or by its first words, so that #fix finds "Fix / workaround".
function showHeading() {
  const slug = (text) => text.trim().toLowerCase().replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "").replaceAll(" ", "-");
  const wanted = slug(new URLSearchParams(`name=${location.hash.slice(1)}`).get("name"));
  if (!wanted || $(".prose :target")) return;
  const seen = new Map();
  const headings = $$(".prose :is(h1, h2, h3, h4, h5, h6)").map((heading) => {
    const name = slug(heading.textContent);
    const earlier = seen.get(name) ?? 0;
    seen.set(name, earlier + 1);
    return { heading, name: earlier ? `${name}-${earlier}` : name };
  });
  const found = headings.find(({ name }) => name === wanted) ??
    headings.find(({ name }) => name.startsWith(`${wanted}-`));
  found?.heading.scrollIntoView();
}
if (performance.getEntriesByType("navigation")[0].type === "navigate") showHeading(); // else the reader has a place
document.addEventListener("click", ({ target }) => {
  if (target.closest('.prose a[href^="#"]')) setTimeout(showHeading);
});

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && modified && event.target.form) {
    event.preventDefault();
    event.target.form.requestSubmit($("button:not([type])", event.target.form));
  } else if (event.key === "/" && !modified && !isTyping(event)) {
    event.preventDefault();
    if ($("#q")) $("#q").select();
    else location.assign(addressOf("/"));
  }
});
