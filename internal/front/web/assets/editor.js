// Writing a new note, or editing one, beside its preview.
import { addressOf } from "./address.js";
import { $, $$ } from "./dom.js";
import { Drafts } from "./drafts.js";
import { markWideBlocks, onRefresh, refresh } from "./live.js";
import { morph } from "./morph.js";
import { fetchPage, post } from "./request.js";
import { attempt } from "./site.js";

const form = $("#editor");
const { route, address, pasted, path = "" } = form.dataset;
const drafts = new Drafts(address ?? path);
const isEdit = "version" in form.dataset;
const values = () => Object.fromEntries(new FormData(form));
const pause = 150;

// A page that was made from a paste gets an address that a reload can ask for, and its body becomes a draft,
// unless one was begun for this failure before.
if (address) history.replaceState(null, "", addressOf(address));
if (pasted) drafts.set("body", drafts.get("body") ?? pasted);
drafts.fill();

let timer, previewing;
async function preview() {
  previewing?.abort();
  const { signal } = (previewing = new AbortController());
  const body = new URLSearchParams({ ...values(), path });
  try {
    const fresh = $("#rendered", await fetchPage("/preview", { method: "POST", body, signal }));
    markWideBlocks(fresh);
    if (!signal.aborted) morph($("#rendered"), fresh);
  } catch (error) {
    if (!signal.aborted) $("#rendered").textContent = `There is no preview: ${error.message}`;
  }
}

// A draft remembers the version that it began from. If the file has moved on, both texts are shown.
function showConflict() {
  if (drafts.get("text") === undefined) drafts.set("version");
  else if (!drafts.get("version")) drafts.set("version", form.dataset.version);
  $("#conflict").hidden = [undefined, form.dataset.version].includes(drafts.get("version"));
  $("#theirs").textContent = form.elements.text.defaultValue;
}

document.addEventListener("input", () => {
  if (isEdit) showConflict();
  $("#anyway").hidden = true;
  clearTimeout(timer);
  timer = setTimeout(preview, pause);
});

onRefresh(() => {
  if (isEdit) showConflict();
  preview();
});

function leave(to) {
  drafts.clear();
  location.replace(addressOf(to));
}

async function save(note) {
  $("#refusal").textContent = "";
  for (const field of $$("[data-draft]")) field.readOnly = true; // the page is left as soon as the answer comes
  try {
    const { page } = await drafts.once("note", note, (key) => post(route, note, key));
    leave(page);
  } catch (error) {
    for (const field of $$("[data-draft]")) field.readOnly = false;
    if (error.status === 409) await refresh();
    $("#refusal").textContent = error.message;
    $("#anyway").hidden = error.status !== 422;
    $($("#conflict")?.hidden === false ? "#conflict" : "#saving").scrollIntoView({ block: "nearest" });
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const choice = event.submitter.id;
  if (choice === "overwrite") drafts.set("version", form.dataset.version);
  const version = drafts.get("version") ?? form.dataset.version;
  const { store, ...fields } = values();
  const note = { ...fields, version, user: store === "user" || undefined, allow_secret: choice === "anyway" };
  attempt(form, () => save(note));
});

$("#discard").addEventListener("click", ({ target }) => {
  const isChanged = $$("[data-draft]").some((field) => drafts.get(field.dataset.draft) !== undefined);
  if (!isChanged || confirm("Discard what you have written?")) leave(target.dataset.back);
});
