// Each run shows the site below a random path, its base. The browser keeps the newest for this port alone, so that a
// bookmark, or a tab of an earlier run, finds the way.
const key = "fieldnotes base";
const loadedFrom = new URL("..", import.meta.url).pathname.slice(0, -1);
localStorage.setItem(key, loadedFrom);

// addressOf takes a route such as /notes/ID.
export const addressOf = (route) => (localStorage.getItem(key) ?? loadedFrom) + route;

export const currentRoute = () => location.pathname.replace(/^\/~[^/]*/, "");

// The cookie has taken over, so the token need not stay in the history.
const query = new URLSearchParams(location.search);
if (query.has("token")) {
  query.delete("token");
  history.replaceState(null, "", addressOf(currentRoute()) + (query.size ? `?${query}` : "") + location.hash);
}
