import { classes, html, useLayoutEffect, useRef } from "../ui.js";

// Type does not narrow quite in proportion to its size.
const SLACK = 0.98;

function shrinkToFit(content) {
  content.style.fontSize = "";
  const room = content.parentElement.getBoundingClientRect().width;
  const needed = content.getBoundingClientRect().width;
  if (room > 0 && needed > room + 0.5) content.style.fontSize = `${(100 * SLACK * room) / needed}%`;
}

/** Text that never wraps and is never cut: it is measured, and shrunk until it fits. */
export function Fitted({ kind, children }) {
  const content = useRef(null);
  useLayoutEffect(() => shrinkToFit(content.current));
  useLayoutEffect(() => {
    const fit = () => shrinkToFit(content.current);
    addEventListener("resize", fit);
    document.fonts.addEventListener("loadingdone", fit);
    // A picture beside it, such as a logo, takes some of its room when it arrives.
    document.addEventListener("load", fit, true);
    return () => {
      removeEventListener("resize", fit);
      document.fonts.removeEventListener("loadingdone", fit);
      document.removeEventListener("load", fit, true);
    };
  }, []);
  return html`<span class=${classes("fitted", kind)}><span ref=${content}>${children}</span></span>`;
}

/** A side's name, on the lines that the scoreboard gives it. */
export const FittedName = ({ lines }) => html`
  <${Fitted} kind="names">${lines.map((line, index) => [index > 0 && " ", html`<bdi>${line}</bdi>`])}<//>`;
