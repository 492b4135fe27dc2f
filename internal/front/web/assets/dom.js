// Finding elements, and telling the operator something.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const isTyping = (event) => event.target.matches("input, textarea, select");

let toastTimer;
export function toast(message, seconds = 10) {
  $("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").textContent = ""), seconds * 1000);
}
