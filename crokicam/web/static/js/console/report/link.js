import { LinkButton } from "../../parts/buttons.js";
import { html } from "../../ui.js";

/** Leads to the report, from a stored match or from one that has just ended. */
export const ReportLink = ({ state: { match } }) =>
  match.rounds.length > 0 && html`<${LinkButton} kind="item" icon="chart" href="#report/${match.id}">Match report<//>`;
