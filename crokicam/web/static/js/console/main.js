// The console: the page that players keep open on a phone.

import { rememberToken } from "../api.js";
import { html, render } from "../ui.js";
import { App } from "./app.js";

rememberToken();
render(html`<${App} />`, document.body);
