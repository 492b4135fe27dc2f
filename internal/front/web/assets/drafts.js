// Unsent text. It is kept under the name of what it is about, which a field gives in data-draft, so it never turns up
// in another field. The tab has one copy, for while the server is away, and the server another, for the next tab.
import { addressOf } from "./address.js";
import { $$, toast } from "./dom.js";
import { onRefresh } from "./live.js";

const stored = JSON.parse(document.body.dataset.drafts);

export class Drafts {
  #subject;
  #name;
  #kept;
  #unsent;
  #isSending;

  // The subject is what the whole page is about.
  constructor(subject) {
    this.#subject = subject;
    this.#name = JSON.stringify([document.body.dataset.store, subject]);
    this.#read();
    for (const field of $$("[data-draft]")) this.#keepEarlyKeys(field);
    addEventListener("pagehide", () => this.#send());
    document.addEventListener("input", ({ target }) => target.dataset.draft && this.keep(target));
    onRefresh(() => this.fill());
    addEventListener("pageshow", (event) => {
      if (!event.persisted) return;
      this.#read(); // a later visit to this page may have sent or changed them
      this.fill();
    });
  }

  // The tab's own copy counts, unless it is empty and another tab has written since.
  #read() {
    const own = JSON.parse(sessionStorage.getItem(this.#name)) ?? { at: 0, kept: {} };
    const other = stored.find(({ subject, at }) => subject === this.#subject && at > own.at);
    this.#kept = new Map(Object.entries(Object.keys(own.kept).length || !other ? own.kept : other.kept));
  }

  // What was typed before the script came is added to an earlier draft.
  #keepEarlyKeys(field) {
    const [saved, earlier] = [savedValue(field), this.get(field.dataset.draft)];
    if (field.value === saved) return;
    if (earlier !== undefined && !field.options) field.value = earlier + typedInto(saved, field.value);
    this.keep(field);
  }

  // The server's copy is only a spare, so its failure is no news. A request that outlives the page must be small.
  async #send() {
    const body = this.#unsent;
    this.#unsent = undefined;
    if (!body) return;
    this.#isSending = true;
    const keepalive = new Blob([body]).size < 60_000;
    await fetch(addressOf("/api/drafts"), { method: "POST", body, keepalive }).catch(() => {});
    this.#isSending = false;
    this.#send();
  }

  get(name) {
    return this.#kept.get(name);
  }

  // names returns those that start with a prefix.
  names(prefix) {
    return [...this.#kept.keys()].filter((name) => name.startsWith(prefix));
  }

  // set forgets the name if there is no value.
  set(name, value) {
    if (value === undefined && !this.#kept.delete(name)) return;
    if (value !== undefined) this.#kept.set(name, value);
    this.#unsent = JSON.stringify({ subject: this.#subject, at: Date.now(), kept: Object.fromEntries(this.#kept) });
    try {
      sessionStorage.setItem(this.#name, this.#unsent);
    } catch {
      toast("The browser has no room to keep this text, so save it before you leave the page.");
    }
    setTimeout(() => this.#isSending || this.#send()); // all that one key changes goes together
  }

  keep(field) {
    this.set(field.dataset.draft, field.value === savedValue(field) ? undefined : field.value);
  }

  // fill gives each field its draft, or else what the server has.
  fill() {
    for (const field of $$("[data-draft]")) {
      const text = this.get(field.dataset.draft) ?? savedValue(field);
      if (field.value !== text) field.value = text;
    }
  }

  clear() {
    for (const name of this.names("")) this.set(name);
    this.fill();
  }

  // sent takes a text that was saved out of its draft, and leaves what has been typed since.
  sent(name, text) {
    const now = this.get(name) ?? "";
    this.set(name, (now.startsWith(text) ? now.slice(text.length).trimStart() : now) || undefined);
    this.fill();
  }

  // once sends a draft's change with a key, which stays the same until an answer has come. So a second try after a
  // lost answer makes no duplicate.
  async once(name, change, send) {
    const content = JSON.stringify(change);
    const earlier = this.get(`sending ${name}`);
    const key = earlier?.content === content ? earlier.key : crypto.randomUUID();
    this.set(`sending ${name}`, { content, key });
    const answer = await send(key);
    this.set(`sending ${name}`);
    return answer;
  }
}

const savedValue = (field) => field.defaultValue ?? field.querySelector("[selected]").value;

function typedInto(before, after) {
  let [start, end] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  while (end < before.length - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return after.slice(start, after.length - end);
}
