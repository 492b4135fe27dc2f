// Following a plan live, and the operator's edits to its boxes.
import { $, toast } from "./dom.js";
import { Drafts } from "./drafts.js";
import { loadWith, onRefresh, refresh, settled } from "./live.js";
import { fetchPage, post } from "./request.js";
import { attempt } from "./site.js";

const pause = 1000;
const drafts = new Drafts(location.pathname);

function addressWith(key, value) {
  const address = new URL(location);
  address.searchParams.set(key, value);
  return address;
}
const choose = (key, value) => history.replaceState(null, "", addressWith(key, value));

// Left to itself, the server would turn to another box while this one is being read.
onRefresh(() => $("#box")?.dataset.chosen && choose("box", $("#box").dataset.chosen));

// The server lays the graph out for the room that there is.
const boardFrame = 18;
const room = () => ($("#view") ? $("#view").offsetWidth - boardFrame : 0);
loadWith((signal) => fetchPage(addressWith("room", room()), { signal }));

// Each look waits for the last, so a large tree slows the page and never piles up requests.
async function follow() {
  await settled();
  if (!document.hidden) await refresh();
  setTimeout(follow, pause);
}
follow();

// A check's output opens at its failure, or else at its end, and then stays where the reader puts it.
const opened = new WeakMap();
onRefresh(() => {
  const output = $(".output");
  if (!output || opened.get(output) === output.textContent) return;
  opened.set(output, output.textContent);
  output.scrollTop = ($("mark", output)?.offsetTop ?? output.scrollHeight) - output.clientHeight / 3;
});

document.addEventListener("click", async (event) => {
  const { box, view } = event.target.closest("a[data-box], a[data-view]")?.dataset ?? {};
  if (!(box || view) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  choose(box ? "box" : "view", box ?? view);
  // In a narrow window, what was asked for is out of sight.
  if (await refresh()) $(box ? "#box" : "#view").focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") $(".tile[aria-current]")?.focus();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const { plan, chosen } = $("#box").dataset;
  const field = form.elements.text;
  const { box = chosen, text = field?.value } = submitter.dataset;
  const edit = { op: submitter.value, box, text, into: form.elements.into?.value };
  const send = (key) => post(`/api/canvas/${encodeURIComponent(plan)}`, edit, key);
  attempt(form, async () => {
    const name = field?.dataset.draft;
    const { changes } = await (name ? drafts.once(name, edit, send) : send());
    if (edit.into) choose("box", edit.into);
    toast(`The agent will read: ${changes[0]}`, 4);
    // A note's field goes on showing the note, so it keeps its draft until the page has the saved one.
    if ((await refresh()) && name && drafts.get(name) === edit.text) drafts.sent(name, edit.text);
  });
});
