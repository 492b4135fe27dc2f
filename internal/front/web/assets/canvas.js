// Following a plan live, and the operator's edits to its boxes.
import { addressOf, currentRoute } from "./address.js";
import { $, $$, toast } from "./dom.js";
import { Drafts } from "./drafts.js";
import { follow, loadWith, onRefresh, refresh } from "./live.js";
import { fetchPage, post } from "./request.js";
import { attempt } from "./site.js";

const drafts = new Drafts(currentRoute());

function routeWith(key, value) {
  const query = new URLSearchParams(location.search);
  query.set(key, value);
  return `${currentRoute()}?${query}`;
}
const choose = (key, value) => history.replaceState(null, "", addressOf(routeWith(key, value)));

// Left to itself, the server would turn to another box while this one is being read.
onRefresh(() => $("#box")?.dataset.chosen && choose("box", $("#box").dataset.chosen));

// The server lays the graph out for the room that there is.
const boardFrame = 18;
const room = () => ($("#view") ? $("#view").offsetWidth - boardFrame : 0);
loadWith((signal) => fetchPage(routeWith("room", room()), { signal }));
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
  const isShown = await refresh();
  document.body.classList.toggle("box-open", Boolean(box));
  if (isShown) $(box ? "#box" : "#view").focus();
});

function closeBox() {
  const wasOver = getComputedStyle($("#box")).position === "fixed";
  document.body.classList.remove("box-open");
  $(".tile[aria-current]")?.focus({ preventScroll: wasOver });
}
document.addEventListener("click", ({ target }) => target.id === "close-box" && closeBox());
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeBox());

// The server takes no notice of an edit that changes nothing, so any but a new box can be sent again as it is.
async function send(edit, key) {
  const answer = await post(`/api/canvas/${encodeURIComponent($("#box").dataset.plan)}`, edit, key);
  toast(`${answer.applied ? "The agent will read" : "That was already so"}: ${answer.changes[0]}`, 4);
  return answer;
}

function addBox(form) {
  const { text, files, check, after } = Object.fromEntries(new FormData(form));
  const lines = (text) => text.split("\n").filter((line) => line.trim());
  const edit = { op: "add", text, files: lines(files), check, after: lines(after) };
  const typed = $$("[data-draft]", form).map((field) => [field.dataset.draft, field.value]);
  attempt(form, async () => {
    const { id } = await drafts.once("new-box", edit, (key) => send(edit, key));
    for (const [name, value] of typed) drafts.sent(name, value);
    choose("box", id);
    await refresh();
  });
}

function editBox(form, button) {
  const field = form.elements.text;
  const { box = $("#box").dataset.chosen, text = field?.value } = button.dataset;
  const edit = { op: button.value, box, text, into: form.elements.into?.value };
  attempt(form, async () => {
    await send(edit);
    if (edit.into) choose("box", edit.into);
    // A note's field goes on showing the note, so it keeps its draft until the page has the saved one.
    const name = field?.dataset.draft;
    if ((await refresh()) && name && drafts.get(name) === text) drafts.sent(name, text);
  });
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter.value === "add") addBox(event.target);
  else editBox(event.target, event.submitter);
});
