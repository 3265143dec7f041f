// Scoring a recording: choose it, choose the rules while it uploads, and wait for its matches.

import { Button, FileButton, LinkButton } from "../../parts/buttons.js";
import { Form, Submit } from "../../parts/fields.js";
import { Card, Empty, Finding, Help, Waiting } from "../../parts/layout.js";
import { clock } from "../../story.js";
import { html, useEffect, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { GameField, RulesRefusal } from "../new-match/draft-fields.js";
import { attempt } from "../requests.js";
import { goTo } from "../route.js";
import { ConfirmSheet } from "../sheet.js";
import { toast } from "../toast.js";
import { fileSize, Progress } from "./progress.js";
import { RulesFields, useRulesDraft } from "./rules.js";
import { beginSending, sendings, stopSending } from "./sending.js";
import { secondsOf, Trim } from "./trim.js";
import { useUploads } from "./use-uploads.js";

const TIPS = [
  "Fix the phone on a tripod or a shelf, with the whole board in view.",
  "The higher above the board it is, the surer the calls.",
  "1080p at 30 or 60 frames a second is plenty.",
];

export function UploadScreen({ state, argument: id }) {
  const resource = useUploads();
  const upload = resource.value?.uploads.find((each) => each.id === id);
  useEffect(() => {
    // In place of this screen, so that Back does not return to it and come straight here again.
    if (upload?.stage === "done")
      location.replace(upload.evening ? `#evening/${upload.evening}` : `#matches/${upload.match}`);
  }, [upload?.stage]);

  const back = html`<${LinkButton} kind="plain back" icon="back" href="#matches">All matches<//>`;
  if (!resource.value) return [back, html`<${Waiting} resource=${resource} />`];
  if (!id) return [back, html`<${Chooser} limits=${resource.value} />`];
  if (!upload) return [back, html`<${Empty}>That upload is over. If it was scored, it is among the matches.<//>`];
  const needsInstructions = !upload.instructions || upload.stage === "failed";
  return html`
    ${back}
    <${UploadCard} upload=${upload} />
    ${needsInstructions && html`<${InstructionsForm} state=${state} upload=${upload} onSent=${resource.reload} />`}`;
}

function Chooser({ limits: { room_bytes: room, piece_bytes: pieceBytes } }) {
  async function send(...files) {
    try {
      location.replace(`#upload/${(await beginSending(files, pieceBytes)).id}`);
    } catch (error) {
      toast(error.message, "bad");
    }
  }
  const tip = (text) => html`<${Finding} text=${text} isGood />`;
  return html`
    <${Card} title="Score a video">
      <${Help}>The board finds each match in it and calls every shot. You then say who played.<//>
      <ul class="findings">${TIPS.map(tip)}</ul>
      <${FileButton} kind="primary wide" icon="upload" accept="video/*,.mkv,.mts" multiple onFile=${send}>Choose the video<//>
      <${Help}>
        The board has room for ${fileSize(room)}. If the camera cut the video into several files, choose them all.
      <//>
    <//>`;
}

function UploadCard({ upload }) {
  const { openSheet } = useMatch();

  async function cancel() {
    stopSending(upload.id);
    if (!(await attempt("DELETE", `/uploads/${upload.id}`))) return false;
    goTo("matches");
    return true;
  }

  const confirm = html`
    <${ConfirmSheet} title="Give up on this video?" action="Give up" onConfirm=${cancel}>
      The board deletes its copy, and keeps no match. Your own copy is not touched.
    <//>`;
  return html`
    <${Card}>
      <div class="line" role="status">
        <${Progress} upload=${upload} />
        <${Button} onClick=${() => openSheet(confirm)}>${upload.stage === "failed" ? "Remove" : "Cancel"}<//>
      </div>
    <//>`;
}

function InstructionsForm({ state, upload, onSent }) {
  const last = upload.instructions;
  const draft = useRulesDraft(state, last ?? { game: state.match.game, rules: null });
  const [part, setPart] = useState({
    start: last?.start_s ? clock(last.start_s) : "",
    end: last?.end_s ? clock(last.end_s) : "",
  });
  if (!draft.games.value) return html`<${Waiting} resource=${draft.games} />`;

  async function send() {
    const rules = await draft.settled();
    const match = rules && { game: draft.game, rules };
    const times = { start_s: secondsOf(part.start) ?? 0, end_s: secondsOf(part.end) };
    if (!match || !(await attempt("PUT", `/uploads/${upload.id}/instructions`, { ...match, ...times }))) return;
    onSent();
    scrollTo(0, 0);
  }

  return html`
    <${Form} onSubmit=${send}>
      <${Card} title="What was played?">
        <${GameField} draft=${draft} />
        <${RulesFields} draft=${draft} />
        <${Help}>If you are not sure, go on. Other rules can be applied afterwards, in seconds.<//>
      <//>
      <${Card}>
        <details open=${Boolean(last?.start_s || last?.end_s)}>
          <summary>Score only part of the video</summary>
          <div class="folded">
            <${Trim} file=${sendings.get(upload.id)?.file} part=${part} onChange=${setPart} />
          </div>
        </details>
      <//>
      <div class="launch">
        <${RulesRefusal} draft=${draft} />
        <${Submit}>${last ? "Try again" : "Score it"}<//>
      </div>
    <//>`;
}
