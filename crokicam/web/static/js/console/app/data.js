// Where the matches are kept, and backing them up.

import { address } from "../../api.js";
import { FileButton, LinkButton } from "../../parts/buttons.js";
import { Card, Help } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { ConfirmSheet } from "../sheet.js";
import { toast } from "../toast.js";
import { useApp } from "./use-app.js";

export function DataScreen() {
  const { app } = useApp();
  const backup = useResource("/backup");
  const save = html`
    <${LinkButton} kind="primary wide" icon="download" href=${address("/backup/new.zip")} download="">
      Save a backup
    <//>`;
  return html`
    <${Card} title="Back up">
      <${Help}>${backup.error.replace(app.data_folder, "This board") || backup.value?.sentences.join(" ")}<//>
      ${backup.value && save}
    <//>
    <${RestoreCard} backup=${backup} />
    <${Card} title="Where it is all kept">
      <${Help}>In this folder on the board's computer, and nowhere else.<//>
      <p class="folder">${app.data_folder}</p>
    <//>`;
}

function RestoreCard({ backup }) {
  const { openSheet } = useMatch();
  const [isSending, setSending] = useState(false);

  async function send(file, query = "") {
    setSending(true);
    const answer = await attempt("POST", `/backup/restore${query}`, file);
    setSending(false);
    return answer;
  }

  async function restore(file) {
    if (!(await send(file))) return;
    toast("The backup is restored");
    backup.reload();
  }

  async function ask(file) {
    const plan = await send(file, "?preview=true");
    // The sheet closes at once, so that a long restore cannot be asked for twice.
    const confirm = () => Boolean(restore(file));
    if (!plan) return;
    openSheet(html`
      <${ConfirmSheet} title="Restore this backup?" action="Restore it" onConfirm=${confirm}>
        ${plan.sentences.join(" ")}
      <//>`);
  }

  return html`
    <${Card} title="Restore">
      <${Help}>You are told what would change before anything does.<//>
      <${FileButton} icon="upload" accept=".zip,application/zip" disabled=${isSending} onFile=${ask}>
        ${isSending ? "Reading the backup…" : "Choose a backup"}
      <//>
      ${
        backup.value?.has_replaced &&
        html`
          <${LinkButton} kind="plain" icon="download" href=${address("/backup/replaced.zip")} download="">
            Save what the last restore replaced
          <//>`
      }
    <//>`;
}
