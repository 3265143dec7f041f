import { Toasts } from "../../console/toast.js";
import { Alert } from "../../parts/layout.js";
import { classes, html, useEffect } from "../../ui.js";
import { Clock, TimeRule } from "../parts/clock.js";

/** `nav` goes between the header and the page. */
export function Frame({ title, sitting, clock, lost, kind, nav, children }) {
  useEffect(() => {
    document.title = title;
  }, [title]);
  return html`
    <header>
      <h1 class="name">${title}</h1>
      <p class="stage">${sitting}</p>
      <${Clock} clock=${clock} />
    </header>
    ${nav}
    <div class="alerts" role="alert"><${Alert} text=${lost} /><${TimeRule} clock=${clock} /></div>
    <main class=${classes(kind, lost && "lost")}>${children}</main>
    <${Toasts} />`;
}
