// What every page shares: requests, messages, and bringing a page up to date in place.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const isTyping = (event) => event.target.matches("input, textarea, select");

// The cookie has taken over, so the token need not stay in the history.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

let toastTimer;
export function toast(message, seconds = 10) {
  $("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").textContent = ""), seconds * 1000);
}

const parsePage = (html) => new DOMParser().parseFromString(html, "text/html");

// request returns a good response, or throws the server's own words with their status.
export async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Copy anything you typed, then start `fieldnotes serve` again.");
  });
  if (response.ok) return response;
  const body = await response.text();
  const isJSON = response.headers.get("Content-Type") === "application/json";
  const message = isJSON ? JSON.parse(body).error : ($("#error", parsePage(body))?.textContent ?? body);
  throw Object.assign(new Error(message), { status: response.status });
}

export const fetchPage = async (url, options) => parsePage(await (await request(url, options)).text());

export const post = async (url, body) =>
  (await request(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) })).json();

// Unsent text by the id of its field, which outlives the field itself.
const drafts = new Map();
document.addEventListener("input", ({ target }) => {
  if (target.closest("[data-live]")) drafts.set(target.id, target.value);
});

// clearDraft goes by id, because a refresh may have replaced the field since it was sent.
export function clearDraft(id) {
  drafts.delete(id);
  const field = document.getElementById(id);
  if (field) field.value = field.defaultValue;
}

// takeStrandedDrafts hands over the unsent texts whose fields have left the page.
export function takeStrandedDrafts() {
  const stranded = [...drafts].filter(([id]) => !document.getElementById(id));
  for (const [id] of stranded) drafts.delete(id);
  return stranded.map(([, text]) => text).filter((text) => text.trim());
}

// Each live region as the server last sent it: one that has not changed is left alone.
const served = new Map($$("[data-live]").map((region) => [region.id, region.outerHTML]));
let asked = 0;
let shown = 0;

// refresh brings the live regions up to date, keeping what was typed, the focus and the scroll.
export async function refresh() {
  const turn = ++asked;
  const page = await fetchPage(location.pathname + location.search);
  if (turn < shown) return; // a later answer overtook this one
  shown = turn;
  for (const fresh of $$("[data-live]", page)) {
    if (served.get(fresh.id) === fresh.outerHTML) continue;
    served.set(fresh.id, fresh.outerHTML);
    replaceRegion(document.getElementById(fresh.id), fresh);
  }
}

function replaceRegion(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const { scrollTop } = old;
  old.replaceWith(fresh);
  fresh.scrollTop = scrollTop;
  for (const field of $$("textarea", fresh)) {
    if (drafts.has(field.id)) field.value = drafts.get(field.id);
  }
  if (!focused) return;
  const heir = document.getElementById(focused.id) ?? fresh;
  heir.focus({ preventScroll: true });
  heir.setSelectionRange?.(focused.selectionStart, focused.selectionEnd);
}

// attempt runs one action at a time, so that a double click saves once, and shows its failure.
let busy = false;
export async function attempt(action) {
  if (busy) return;
  busy = true;
  try {
    await action();
  } catch (error) {
    toast(error.message);
  } finally {
    busy = false;
  }
}

export async function copy(text) {
  await navigator.clipboard.writeText(text);
  toast("Copied.", 2);
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.copy) attempt(() => copy(target.dataset.copy));
});

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && modified && event.target.form) {
    event.preventDefault();
    event.target.form.requestSubmit($("button", event.target.form));
  } else if (event.key === "/" && !modified && !isTyping(event)) {
    event.preventDefault();
    if ($("#q")) $("#q").select();
    else location.assign("/");
  }
});
