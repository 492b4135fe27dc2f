// Following a plan live, and the operator's edits to its boxes.
import { $, attempt, clearDraft, post, refresh, toast } from "./site.js";

const pause = 1000;

// Each look waits for the last, so a large tree slows the page and never piles up requests.
async function follow() {
  if (!document.hidden) await refresh().catch((error) => toast(error.message, 3));
  setTimeout(follow, pause);
}
setTimeout(follow, pause);

const choose = (id) => history.replaceState(null, "", `?${new URLSearchParams({ box: id })}`);

// Left to itself, the server would turn to another box while this one is being read.
if ($("#box")?.dataset.chosen) choose($("#box").dataset.chosen);

const board = $(".board");
if (board) board.scrollLeft = (board.scrollWidth - board.clientWidth) / 2;

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-box]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  choose(link.dataset.box);
  refresh().then(() => $("#box").focus(), (error) => toast(error.message));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") $(".tile[aria-current]")?.focus();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const { plan, chosen } = $("#box").dataset;
  const { submitter } = event;
  const field = event.target.elements.text;
  attempt(async () => {
    const text = submitter.dataset.text ?? field?.value;
    const box = submitter.dataset.drift ?? chosen;
    const { changes } = await post(`/api/canvas/${encodeURIComponent(plan)}`, { op: submitter.value, box, text });
    if (field) clearDraft(field.id);
    toast(`The agent will read: ${changes[0]}`, 4);
    await refresh();
  });
});
