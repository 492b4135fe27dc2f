// The form for a new review note. Each place in the subject has a draft of its own.
import { $ } from "./dom.js";

const prefix = "place ";

export class Composer {
  form = $("#composer");
  #drafts;
  #opener;

  constructor(drafts) {
    this.#drafts = drafts;
    $("#cancel").addEventListener("click", () => this.#discard());
    const place = drafts.get("composing");
    if (place) this.open(place);
    else this.#listUnsent();
  }

  // A place is {about, anchor}: words for the operator, and the anchor for the server.
  open(place, range) {
    const name = JSON.stringify(place.anchor);
    this.#drafts.set("composing", place);
    this.#drafts.set(prefix + name, place);
    if (!this.form.contains(document.activeElement)) this.#opener = document.activeElement;
    $("#about").textContent = `On ${place.about}`;
    $("#draft").dataset.draft = name;
    if ($("#quote")) $("#quote").hidden = place.anchor.kind !== "whole";
    this.#drafts.fill();
    CSS.highlights?.set("drafting", range ? new Highlight(range) : new Highlight());
    this.form.hidden = false;
    $("#annotate").hidden = true;
    $("#draft").focus();
    this.#listUnsent();
  }

  close() {
    if (this.form.contains(document.activeElement)) this.#opener?.focus({ preventScroll: true });
    this.form.hidden = true;
    this.#drafts.set("composing");
    CSS.highlights?.delete("drafting");
    this.#listUnsent();
  }

  // adopt takes in a text that has lost its own field, as a note on the whole.
  adopt(text, why) {
    const place = { about: `the whole, since ${why}`, anchor: { kind: "whole" } };
    const name = JSON.stringify(place.anchor);
    this.#drafts.set(name, [this.#drafts.get(name) ?? "", text].join("\n\n").trim());
    this.open(place);
  }

  // read returns the name of the open draft, and the operation that saves it.
  read() {
    const { anchor } = this.#drafts.get("composing");
    const quote = anchor.kind === "whole" && $("#quote")?.value.trim();
    const operation = { op: "add", text: $("#draft").value, ...(quote ? { quote } : { anchor }) };
    return { name: $("#draft").dataset.draft, operation };
  }

  // saved closes the form, unless the operator has gone on writing. It reports whether it did.
  saved(name, { text, quote }) {
    this.#drafts.sent(name, text);
    if (quote && !this.#drafts.get(name)) this.#drafts.sent("quote", this.#drafts.get("quote"));
    const isDone = $("#draft").dataset.draft === name && !this.#drafts.get(name);
    if (isDone) this.close();
    else this.#listUnsent();
    return isDone;
  }

  #discard() {
    this.#drafts.set($("#draft").dataset.draft);
    if (!$("#quote")?.hidden) this.#drafts.set("quote");
    this.close();
  }

  // A draft that was left for another place is listed, so that it can be found again.
  #listUnsent() {
    const open = this.form.hidden ? null : prefix + $("#draft").dataset.draft;
    const buttons = [];
    for (const name of this.#drafts.names(prefix).filter((name) => name !== open)) {
      const place = this.#drafts.get(name);
      if (!this.#drafts.get(name.slice(prefix.length))) {
        this.#drafts.set(name);
        continue;
      }
      const button = Object.assign(document.createElement("button"), { type: "button", className: "where" });
      button.textContent = `Unsent note on ${place.about}`;
      button.addEventListener("click", () => this.open(place));
      buttons.push(button);
    }
    $("#unsent").replaceChildren(...buttons);
  }
}
