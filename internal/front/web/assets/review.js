// Leaving, answering and closing review notes.
import { Composer } from "./composer.js";
import { $, $$, isTyping, toast } from "./dom.js";
import { Drafts } from "./drafts.js";
import { follow, onRefresh, refresh } from "./live.js";
import { post, request } from "./request.js";
import { selectedPassage } from "./selection.js";
import { attempt, copy } from "./site.js";

const subject = location.search;
const drafts = new Drafts($("#threads").dataset.file);
const composer = $("#composer") && new Composer(drafts); // missing under --read-only
follow();

// refreshOnConflict shows what another writer did, and leaves what was typed for a second try.
async function refreshOnConflict(sending, message) {
  try {
    return await sending;
  } catch (error) {
    if (error.status !== 409) throw error;
    await refresh();
    throw new Error(message);
  }
}

// change applies an operation. One that has a text also has the name of its draft.
async function change(operation, name) {
  const send = (key) => post(`/api/notes${subject}`, { ...operation, token: $("#threads").dataset.token }, key);
  const changed = await refreshOnConflict(
    operation.text ? drafts.once(name, operation, send) : send(),
    "The notes had changed, so they were reloaded. What you typed is kept: look, then send it again.",
  );
  if (changed.warning) toast(`Saved, but ${changed.warning}.`);
  return changed;
}

function composeOnSelection() {
  const passage = selectedPassage();
  if (!passage) return composer.open({ about: "the whole", anchor: { kind: "whole" } });
  const { start, end, range } = passage;
  const about = `“${range.toString().trim()}”`;
  const query = new URLSearchParams({ start, end, version: $("#text").dataset.version });
  attempt($("#annotate"), async () => {
    const answer = await refreshOnConflict(
      request(`/api/notes/anchor${subject}&${query}`),
      "The text had changed, so it was reloaded. Select the words again.",
    );
    composer.open({ about, anchor: JSON.parse(answer).anchor }, range);
  });
}

function composeOnPart(button) {
  const { anchor: kind, id, about } = button.dataset;
  if (kind === "whole") return composeOnSelection();
  if (kind !== "moment") return composer.open({ about, anchor: { kind, [kind]: id } });
  const video = $("video", button.closest("figure"));
  video.pause();
  const t = Math.round(video.currentTime * 100) / 100;
  const { file, take } = video.dataset;
  composer.open({ about: `second ${t} of ${file}`, anchor: { kind, file, t, take: take || undefined } });
}

function saveNote() {
  const { name, operation } = composer.read();
  attempt(composer.form, async () => {
    const { id } = await change(operation, name);
    const isClosed = composer.saved(name, operation);
    const focused = document.activeElement;
    await refresh();
    if (isClosed && [focused, document.body].includes(document.activeElement)) threadOf(id)?.focus();
  });
}

function changeThread(form, action) {
  const { id } = form.closest(".thread").dataset;
  const { value: text, dataset: { draft } } = form.elements.text;
  if (action === "delete" && !confirm("Delete this note and its replies for good?")) return;
  const operation = { delete: { op: "delete", id }, reply: { op: "reply", id, text } }[action] ??
    { op: text.trim() ? "reply" : "status", id, text, status: action };
  attempt(form, async () => {
    await change(operation, draft);
    drafts.sent(draft, text);
    await refresh();
  });
}

const threadOf = (id) => document.getElementById(`note-${id}`);
const notesOn = (mark) => mark.dataset.note.split(" ");
let chosen;

// choose lights up a note's passage, and returns its start.
function choose(id) {
  chosen = id;
  return $$("#text mark").filter((mark) => mark.classList.toggle("chosen", notesOn(mark).includes(id)))[0];
}
onRefresh(() => choose(chosen));

// Where passages overlap, each click goes on to the next note.
function showNoteOn(mark) {
  const ids = notesOn(mark);
  choose(ids[(ids.indexOf(chosen) + 1) % ids.length]);
  threadOf(chosen).focus();
}

const videoOf = (file) => $$("video").find((video) => video.dataset.file === file);

// Only the browser knows how long a cut is. A moment is rounded to a hundredth of a second.
function markMomentsBeyondTheEnd() {
  for (const moment of $$("[data-second]")) {
    const length = videoOf(moment.dataset.file)?.duration;
    const isBeyond = Number(moment.dataset.second) > length + 0.01;
    moment.nextElementSibling.textContent = isBeyond ? `This is beyond the end: the cut is ${+length.toFixed(2)} s long.` : "";
  }
}
onRefresh(markMomentsBeyondTheEnd);
document.addEventListener("durationchange", markMomentsBeyondTheEnd, true);

function seek({ file, second }) {
  const video = videoOf(file);
  if (!video) return toast(`${file} is not in the project's folder; render it again to play it.`);
  video.currentTime = Number(second);
  video.focus();
}

document.addEventListener("click", ({ target }) => {
  const { dataset } = target;
  if (dataset.anchor) composeOnPart(target);
  else if (dataset.second) seek(dataset);
  else if ("show" in dataset) choose(target.closest(".thread").dataset.id)?.scrollIntoView({ block: "center" });
  else if (dataset.note && getSelection().isCollapsed) showNoteOn(target);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target === composer.form) saveNote();
  else changeThread(event.target, event.submitter.value);
});

$("#brief").addEventListener("click", ({ target }) => {
  attempt(target, async () => copy(await request(`/api/notes/context${subject}`)));
});

if (composer) {
  onRefresh(() => {
    for (const name of drafts.names("reply-").filter((name) => !document.getElementById(name))) {
      composer.adopt(drafts.get(name), "the note that you were answering has been deleted");
      drafts.set(name);
    }
  });
  // An edit to the text can leave the selection on other words than those that were chosen.
  let selected = "";
  onRefresh(() => selectedPassage() && String(getSelection()) !== selected && getSelection().removeAllRanges());
  document.addEventListener("selectionchange", () => {
    selected = String(getSelection());
    $("#annotate").hidden = !selectedPassage();
  });
  $("#annotate").addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the selection
  $("#annotate").addEventListener("click", composeOnSelection);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) composer.close();
    if (event.key !== "n" || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
    event.preventDefault();
    composeOnSelection();
  });
}
