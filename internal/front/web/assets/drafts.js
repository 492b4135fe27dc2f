// Unsent text. It is kept in the tab's storage under the name of what it is about, which a field gives in data-draft,
// so it outlives a refresh, a reload and a visit elsewhere, and never turns up in another field.
import { $$, toast } from "./dom.js";
import { onRefresh } from "./live.js";

export class Drafts {
  #name;
  #kept;

  // The subject is what the whole page is about.
  constructor(subject) {
    this.#name = JSON.stringify([document.body.dataset.store, subject]);
    this.#read();
    document.addEventListener("input", ({ target }) => target.dataset.draft && this.keep(target));
    onRefresh(() => this.fill());
    addEventListener("pageshow", (event) => {
      if (!event.persisted) return;
      this.#read(); // a later visit to this page may have sent or changed them
      this.fill();
    });
  }

  #read() {
    this.#kept = new Map(JSON.parse(sessionStorage.getItem(this.#name)));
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
    if (value === undefined) this.#kept.delete(name);
    else this.#kept.set(name, value);
    try {
      sessionStorage.setItem(this.#name, JSON.stringify([...this.#kept]));
    } catch {
      toast("The browser has no room to keep this text, so save it before you leave the page.");
    }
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
