// The console: the page that players keep open on a phone.

import { queryWithToken, rememberToken } from "../api.js";
import { html, render } from "../ui.js";
import { App } from "./app.js";
import { toast } from "./toast.js";

rememberToken().then((wasOld) => {
  document.querySelector("link[rel=manifest]").href += queryWithToken();
  render(html`<${App} />`, document.body);
  if (wasOld) toast("That code is an old one: the board's links have been replaced since.", "bad");
});
