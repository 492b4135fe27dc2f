// Leaving, answering and closing review notes.
import { $, $$, attempt, clearDraft, copy, isTyping, post, refresh, request, takeStrandedDrafts, toast } from "./site.js";
import { selectedPassage } from "./selection.js";

const subject = location.search;
const composer = $("#composer"); // missing under --read-only
let anchor, opener;

// reload moves a half-written reply to the composer if its note has been deleted.
async function reload() {
  await refresh();
  const stranded = takeStrandedDrafts();
  if (!stranded.length) return;
  $("#draft").value = [$("#draft").value, ...stranded].join("\n\n").trim();
  if (composer.hidden) compose("the whole, since the note that you were answering has been deleted", { kind: "whole" });
}

// reloadOnConflict shows what another writer did, and leaves what was typed for a second try.
async function reloadOnConflict(sending, message) {
  try {
    return await sending;
  } catch (error) {
    if (error.status !== 409) throw error;
    await reload();
    throw new Error(message);
  }
}

async function change(operation) {
  const changed = await reloadOnConflict(
    post(`/api/notes${subject}`, { ...operation, token: $("#threads").dataset.token }),
    "The notes had changed, so they were reloaded. What you typed is kept: look, then send it again.",
  );
  if (changed.warning) toast(`Saved, but ${changed.warning}.`);
  return changed;
}

function compose(about, chosen, range) {
  anchor = chosen;
  opener = document.activeElement;
  $("#about").textContent = `On ${about}`;
  if ($("#quote")) $("#quote").hidden = chosen.kind !== "whole";
  CSS.highlights?.set("drafting", range ? new Highlight(range) : new Highlight());
  composer.hidden = false;
  $("#annotate").hidden = true;
  $("#draft").focus();
}

function closeComposer() {
  if (composer.contains(document.activeElement)) opener?.focus({ preventScroll: true });
  composer.hidden = true;
  CSS.highlights?.delete("drafting");
}

async function composeOnSelection() {
  const passage = selectedPassage();
  if (!passage) return compose("the whole", { kind: "whole" });
  const query = new URLSearchParams({ start: passage.start, end: passage.end, version: $("#text").dataset.version });
  const response = await reloadOnConflict(request(`/api/notes/anchor${subject}&${query}`), "The text had changed, so it was reloaded. Select the words again.");
  compose(`“${passage.range.toString().trim()}”`, (await response.json()).anchor, passage.range);
}

function composeOnPart(button) {
  const { anchor: kind, id, about } = button.dataset;
  if (kind === "whole") return attempt(composeOnSelection);
  if (kind !== "moment") return compose(about, { kind, [kind]: id });
  const video = $("video", button.closest("figure"));
  video.pause();
  const t = Math.round(video.currentTime * 100) / 100;
  const { file, take } = video.dataset;
  compose(`second ${t} of ${file}`, { kind, file, t, take: take || undefined });
}

async function saveNote() {
  const quote = anchor.kind === "whole" && $("#quote")?.value.trim();
  const saved = await change({ op: "add", text: $("#draft").value, ...(quote ? { quote } : { anchor }) });
  composer.reset();
  closeComposer();
  await reload();
  document.getElementById(`note-${saved.id}`)?.focus();
}

async function changeThread(form, action) {
  const { id } = form.closest(".thread").dataset;
  const field = form.elements.text;
  const text = field.value.trim();
  if (action === "delete") {
    if (!confirm("Delete this note and its replies for good?")) return;
    await change({ op: "delete", id });
  } else if (action === "reply") {
    await change({ op: "reply", id, text });
  } else {
    await change({ op: text ? "reply" : "status", id, text, status: action });
  }
  clearDraft(field.id);
  await reload();
}

function choose(id) {
  const marks = $$("#text mark");
  for (const mark of marks) mark.classList.toggle("chosen", mark.dataset.note === id);
  return marks.find((mark) => mark.dataset.note === id);
}

function seek({ file, second }) {
  const video = $$("video").find((candidate) => candidate.dataset.file === file);
  if (!video) return toast(`${file} is not in the project's folder; render it again to play it.`);
  video.currentTime = Number(second);
  video.focus();
}

document.addEventListener("click", ({ target }) => {
  const { dataset } = target;
  if (dataset.anchor) composeOnPart(target);
  else if (dataset.second) seek(dataset);
  else if ("show" in dataset) choose(target.closest(".thread").dataset.id)?.scrollIntoView({ block: "center" });
  else if (dataset.note && getSelection().isCollapsed) {
    choose(dataset.note);
    document.getElementById(`note-${dataset.note}`).focus();
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(() => (event.target === composer ? saveNote() : changeThread(event.target, event.submitter.value)));
});

$("#brief").addEventListener("click", () => attempt(async () => copy(await (await request(`/api/notes/context${subject}`)).text())));

// The agent answers while the operator is in another window.
// Not through attempt, which would swallow the click that brings the operator back.
addEventListener("focus", () => reload().catch((error) => toast(error.message)));

if (composer) {
  document.addEventListener("selectionchange", () => ($("#annotate").hidden = !selectedPassage()));
  $("#annotate").addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the selection
  $("#annotate").addEventListener("click", () => attempt(composeOnSelection));
  $("#cancel").addEventListener("click", closeComposer);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") closeComposer();
    if (event.key !== "n" || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
    event.preventDefault();
    attempt(composeOnSelection);
  });
}
