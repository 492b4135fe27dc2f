// Making the document equal to a fresh copy, while touching only what differs. An element that stays keeps its focus,
// selection, scroll and playback. One with an id never turns into another, and one with data-local is the script's own.

const identity = (node) => `${node.nodeName}#${node.id ?? ""}`;

export function morph(old, fresh) {
  if (old.isEqualNode(fresh) || old.dataset?.local !== undefined) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.data = fresh.data;
    return;
  }
  morphAttributes(old, fresh);
  const spare = Map.groupBy([...old.childNodes].reverse(), identity);
  const children = [...fresh.childNodes].map((child) => {
    const kept = spare.get(identity(child))?.pop();
    if (kept) morph(kept, child);
    return kept ?? child;
  });
  for (const gone of [...spare.values()].flat()) gone.remove();
  let next = old.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else old.insertBefore(child, next);
  }
}

function morphAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || name === "aria-busy") continue; // the reader's choice, and a save that is under way
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
}
