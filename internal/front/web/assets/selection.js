// From a selection in the rendered text to bytes of the file. The server gives each run of text
// its offset in data-at; JavaScript counts UTF-16 units, so lengths within a run are converted.
import { $, $$ } from "./dom.js";

const byteLength = (text) => new TextEncoder().encode(text).length;

// selectedPassage returns {start, end, range}, or null if no reviewed text is selected.
export function selectedPassage() {
  const selection = getSelection();
  if (selection.isCollapsed || !$("#text")) return null;
  const range = selection.getRangeAt(0);
  let start = Infinity;
  let end = 0;
  for (const run of $$("#text [data-at]")) {
    const node = run.firstChild;
    if (!node || !range.intersectsNode(node)) continue;
    const from = node === range.startContainer ? range.startOffset : 0;
    const to = node === range.endContainer ? range.endOffset : node.length;
    if (from === to) continue;
    const at = Number(run.dataset.at);
    const whole = "end" in run.dataset;
    start = Math.min(start, whole ? at : at + byteLength(node.data.slice(0, from)));
    end = Math.max(end, whole ? Number(run.dataset.end) : at + byteLength(node.data.slice(0, to)));
  }
  return start < end ? { start, end, range: range.cloneRange() } : null;
}
