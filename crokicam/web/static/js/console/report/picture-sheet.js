// The report as one picture, to save or to send on.

import { Button, LinkButton, Row } from "../../parts/buttons.js";
import { Empty } from "../../parts/layout.js";
import { html, useEffect, useState } from "../../ui.js";
import { Sheet } from "../sheet.js";
import { drawReport } from "./picture.js";

export function PictureSheet({ match, report }) {
  const [picture, setPicture] = useState(null);
  const name = `crokicam-${match.id.slice(0, 8)}.png`;
  useEffect(() => {
    drawReport(match, report).then((canvas) =>
      canvas.toBlob((blob) => {
        setPicture({ address: canvas.toDataURL(), files: [new File([blob], name, { type: blob.type })] });
      }),
    );
  }, []);
  if (!picture) return html`<${Sheet} title="Match report"><${Empty}>Drawing…<//><//>`;

  // Browsers share files only from a secure page. Closing the phone's share sheet is no fault.
  const { address, files } = picture;
  const share = () => navigator.share({ files }).catch(() => {});
  return html`
    <${Sheet} title="Match report">
      <img class="report-picture" src=${address} alt="The report as one picture" />
      <${Row}>
        ${navigator.canShare?.({ files }) && html`<${Button} icon="upload" onClick=${share}>Share<//>`}
        <${LinkButton} kind="primary" icon="download" href=${address} download=${name}>Save<//>
      <//>
    <//>`;
}
