// A note's page, on which a verdict can be taken back.
import { refresh } from "./live.js";
import { post } from "./request.js";
import { attempt } from "./site.js";

document.addEventListener("click", ({ target }) => {
  if (target.dataset.undo) attempt(target, () => post("/api/verdict/undo", { note: target.dataset.undo }).then(refresh));
});
