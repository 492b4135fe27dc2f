// A click goes to what the operator aimed at, once, even if the page changes meanwhile.
import { toast } from "./dom.js";

// Nobody notices a change and holds back a click in less time than this.
const reactionTime = 500;
const tremor = 4;
let position, press, release, surprise;

const isNear = (event, { x, y }) => Math.hypot(event.clientX - x, event.clientY - y) <= tremor;
const buttonAt = ({ x, y }) => document.elementFromPoint(x, y)?.closest("button");

// Whoever has moved the pointer since the page changed has aimed anew.
function follow(event) {
  position = { x: event.clientX, y: event.clientY };
  if (surprise && !isNear(event, surprise)) surprise = null;
}

addEventListener("pointerdown", (event) => {
  follow(event); // a finger does not hover
  // The menu of a select swallows the release.
  if (event.button === 0 && !event.target.closest("select")) press ??= new Promise((resolve) => (release = resolve));
}, true);

function endPress() {
  if (press) setTimeout(release); // after the click that follows
  press = null;
}
for (const type of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(type, endPress, true);
addEventListener("blur", endPress);
addEventListener("pointermove", (event) => {
  if (!event.buttons) endPress();
  follow(event);
}, true);

// betweenClicks makes a change to the document once no button is held, and notes what it puts under the pointer.
export async function betweenClicks(change) {
  while (press) await press;
  const before = position && buttonAt(position);
  const meaning = before?.value;
  change();
  const after = position && buttonAt(position);
  if (after && (after !== before || after.value !== meaning)) surprise = { ...position, at: performance.now() };
}

addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest("button")) return; // a key's click has no count
  const isRepeat = event.detail > 1;
  const isSurprised = surprise && event.timeStamp - surprise.at < reactionTime;
  if (!isRepeat && !isSurprised) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!isRepeat) toast("The page changed under the pointer, so that click did nothing. Look, then click again.", 4);
}, true);

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
}, true);
