// Writing a new note, or editing one, beside its preview.
import { addressOf } from "./address.js";
import { $, $$ } from "./dom.js";
import { Drafts } from "./drafts.js";
import { markWideBlocks, onRefresh, refresh } from "./live.js";
import { morph } from "./morph.js";
import { fetchPage, post } from "./request.js";
import { attempt } from "./site.js";

const form = $("#editor");
const { address, pasted, subject } = form.dataset;
const drafts = new Drafts(address ?? subject);
const isEdit = "version" in form.dataset;
const began = () => isEdit && { version: drafts.get("version") ?? form.dataset.version, base: drafts.get("base") ?? "" };
const values = () => ({ ...Object.fromEntries(new FormData(form)), ...began() });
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
  const body = new URLSearchParams({ ...values(), path: form.dataset.path ?? "" });
  try {
    const fresh = await fetchPage("/preview", { method: "POST", body, signal });
    markWideBlocks(fresh);
    if (!signal.aborted) for (const part of $$("#rendered, #meanwhile")) morph(part, fresh.getElementById(part.id));
  } catch (error) {
    if (!signal.aborted) $("#rendered").textContent = `There is no preview: ${error.message}`;
  }
}

// A draft remembers the file that it began from, so that what others change meanwhile can be merged in.
function rememberBase() {
  const hasDraft = drafts.get("text") !== undefined;
  if (hasDraft && drafts.get("version")) return;
  drafts.set("version", hasDraft ? form.dataset.version : undefined);
  drafts.set("base", hasDraft ? form.elements.text.defaultValue : undefined);
}

document.addEventListener("input", () => {
  if (isEdit) rememberBase();
  $("#anyway").hidden = true;
  clearTimeout(timer);
  timer = setTimeout(preview, pause);
});

onRefresh(() => {
  if (isEdit) rememberBase();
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
    // A new note keeps its key whatever is changed, since a try whose answer was lost may have made it.
    const { page } = await drafts.once("note", isEdit && note, (key) => post(form.dataset.route, note, key));
    leave(page);
  } catch (error) {
    for (const field of $$("[data-draft]")) field.readOnly = false;
    if (error.status) drafts.set("sending note");
    if (error.status === 409) await refresh().then(preview);
    $("#refusal").textContent = error.message;
    $("#anyway").hidden = error.status !== 422;
    ($("#conflict") ?? $("#saving")).scrollIntoView({ block: "nearest" });
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { id: choice, value } = event.submitter;
  if (choice === "overwrite") drafts.set("overrules", value); // it holds if a secret is refused next
  const { store, ...fields } = values();
  const note = { ...fields, overrules: drafts.get("overrules"), user: store === "user" || undefined, allow_secret: choice === "anyway" };
  attempt(form, () => save(note));
});

$("#discard").addEventListener("click", ({ target }) => {
  const isChanged = $$("[data-draft]").some((field) => drafts.get(field.dataset.draft) !== undefined);
  if (!isChanged || confirm("Discard what you have written?")) leave(target.dataset.back);
});
