// Leads from an address without the run's base, or with that of an earlier run, to the same page below the base.
const base = localStorage.getItem("fieldnotes base");
if (base && !location.pathname.startsWith(`${base}/`)) {
  location.replace(base + location.pathname.replace(/^\/~[^/]*/, "") + location.search + location.hash);
}
