// The pages for a phone or a laptop: a player's, a table's and the organiser's. Each loads only its own code.

import { BASE, rememberToken } from "../../api.js";
import { html, render } from "../../ui.js";

const PAGES = {
  "/": () => import("./player.js"),
  "/table": () => import("./table.js"),
  "/organiser": () => rememberToken().then(() => import("../organiser/app.js")),
};

PAGES[location.pathname.slice(BASE.length) || "/"]().then(({ Page }) => render(html`<${Page} />`, document.body));
