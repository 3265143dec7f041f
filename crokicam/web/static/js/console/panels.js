// Cards that other features add to a screen. Each is a component that gets {state}, and may show nothing.

import { html } from "../ui.js";
import { PublishCard } from "./publish/card.js";
import { FinalReportLink } from "./report/link.js";
import { ShareCard } from "./share/match-card.js";

const PANELS = {
  play: [FinalReportLink], // under the score card; `state` is the live one
  newMatch: [], // above the form
  storedMatch: [ShareCard, PublishCard], // on a stored match's page; `state.match` is that match
};

export const Panels = ({ on, state }) => PANELS[on].map((Panel) => html`<${Panel} state=${state} />`);
