// On a stored match's page: finished videos, and files for a video editor.

import { address } from "../../api.js";
import { Button, Choice, LinkButton, Row } from "../../parts/buttons.js";
import { Card, Group, Help } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { LogoFields, LookFields, TitleFields } from "../share/overlay-card.js";

const POLL_MS = 1000;
const whileRunning = (value) => value?.job?.is_running && POLL_MS;
const EDITS = [
  { value: "whole", label: "Whole", note: "The recording, with the score drawn on." },
  { value: "tight", label: "Tightened", note: "Every shot, without the waiting." },
  { value: "highlights", label: "Highlights", note: "A short reel of the best shots, with slow replays." },
];
const EDITOR_FILES = { chapters: "YouTube chapters", markers: "Markers (EDL)", captions: "Captions (WebVTT)" };

export function PublishCard({ state }) {
  const path = `/matches/${state.match.id}`;
  const { value, reload } = useResource(`${path}/published`, state.play.version, whileRunning);
  const [chosen, setEdit] = useState(null);
  // Live play keeps only the shots, so there is no whole recording.
  const edits = EDITS.filter((each) => !(value?.is_live && each.value === "whole"));
  const edit = chosen ?? edits[0].value;
  const job = value?.job;
  if (!value || !(value.has_recording || value.videos.length)) return null;

  const send = (method, ending, body) => () => attempt(method, `${path}/published${ending}`, body).then(reload);
  const video = value.videos.find((each) => each.edit === edit);
  const make = html`
    <${Button} kind=${video?.is_current ? null : "primary"} icon="video" onClick=${send("POST", "", { edit })}>
      ${video ? "Make it again" : "Make the video"}
    <//>`;
  return html`
    <${Card} title="Publish">
      <${Group} label="Video"><${Choice} options=${edits} value=${edit} onChange=${setEdit} /><//>
      <${Help}>${EDITS.find(({ value }) => value === edit).note}<//>
      ${job?.is_running ? html`<${Progress} job=${job} onCancel=${send("POST", "/cancel")} />` : value.has_recording && make}
      <${Help}>${job?.edit === edit && job.message}<//>
      ${video && html`<${Finished} video=${video} path=${path} onDelete=${send("DELETE", `/${edit}.mp4`)} />`}
      ${value.has_recording && html`<${Extras} overlay=${state.settings.overlay} path=${path} edit=${edit} isLive=${value.is_live} />`}
    <//>`;
}

const Progress = ({ job, onCancel }) => html`
  <progress value=${job.share_done} aria-label="Making the video" />
  <${Help}>It goes on if you leave this page.<//>
  <${Button} icon="close" onClick=${onCancel}>Cancel<//>`;

function Finished({ video, path, onDelete }) {
  const href = address(`${path}/published/${video.edit}.mp4`);
  return html`
    <${Help}>${!video.is_current && "The match has been corrected since this video was made."}<//>
    <${Row}>
      <${LinkButton} kind=${video.is_current ? "primary" : ""} icon="download" href=${href} download="">
        Download, ${Math.ceil(video.size_bytes / 1e6)} MB
      <//>
      <${LinkButton} icon="play" href=${href} target="_blank">Watch<//>
    <//>
    <${Button} kind="plain" icon="bin" onClick=${onDelete}>Delete this video<//>`;
}

function Extras({ overlay, path, edit, isLive }) {
  const { state, record } = useMatch();
  const title = state.match.title ?? { event: overlay.event, stage: overlay.stage };
  const files = (label, parameters) => html`
    <${Group} label=${label}>
      ${Object.entries(EDITOR_FILES).map(
        ([kind, name]) => html`
          <${LinkButton} icon="download" href=${address(`${path}/editors/${kind}`, parameters)} download="">${name}<//>`,
      )}
    <//>`;
  return html`
    <details>
      <summary>This match's title</summary>
      <${TitleFields} title=${title} onChange=${(changes) => record({ type: "title", ...title, ...changes })} />
    </details>
    <details>
      <summary>Look and logo</summary>
      <${Help}>These are the live overlay's too.<//>
      <${LookFields} overlay=${overlay} />
      <${LogoFields} overlay=${overlay} />
    </details>
    <details>
      <summary>Files for editors</summary>
      ${files("For this video", { edit })}${!isLive && files("For the original recording", {})}
      <${Help}>YouTube shows chapters only if there are three of 10 seconds each. A short reel may have too few.<//>
    </details>`;
}
