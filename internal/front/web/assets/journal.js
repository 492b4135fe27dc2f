// Left to itself, the server would turn to the journal that was written last while this one is being read.
import { $ } from "./dom.js";
import "./site.js";

const { project } = $("h1").dataset;
if (project) {
  const address = new URL(location);
  address.searchParams.set("project", project);
  history.replaceState(null, "", address);
}
