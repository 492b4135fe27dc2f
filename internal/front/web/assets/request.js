// Asking the server.
import { addressOf } from "./address.js";
import { $ } from "./dom.js";

const parsePage = (html) => new DOMParser().parseFromString(html, "text/html");
const noAnswer = "The server does not answer. Try again; if it has stopped, copy anything you typed and start it anew.";

// request returns the text of a good answer, or throws the server's own words with their status.
export async function request(route, options) {
  let response, body;
  try {
    response = await fetch(addressOf(route), options);
    body = await response.text();
  } catch {
    throw new Error(noAnswer);
  }
  if (response.ok) return body;
  const isJSON = response.headers.get("Content-Type") === "application/json";
  const message = isJSON ? JSON.parse(body).error : ($("#error", parsePage(body))?.textContent ?? body);
  throw Object.assign(new Error(message), { status: response.status });
}

export const fetchPage = async (route, options) => parsePage(await request(route, options));

// post sends a change. The server makes a change that has a key only once, however often it is sent.
export async function post(route, change, key) {
  const headers = { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }) };
  return JSON.parse(await request(route, { method: "POST", headers, body: JSON.stringify(change) }));
}
