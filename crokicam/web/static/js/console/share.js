// Other screens: more phones, the table's TV, and the broadcast overlay.

import { address } from "../api.js";
import { h } from "../dom.js";
import { DELAY_S, POSITIONS, SIZE } from "../overlay/options.js";
import { capitalised } from "../story.js";
import { change, editing, hasCamera, load } from "./session.js";
import { toast } from "./toast.js";
import {
  button,
  card,
  choice,
  field,
  group,
  help,
  linkButton,
  numberField,
  row,
  toggle,
  waitingFor,
} from "./widgets.js";

const SIZES = [
  { value: 0.75, label: "Small" },
  { value: SIZE.usual, label: "Medium" },
  { value: 1.3, label: "Large" },
];
const USUAL = { position: POSITIONS[0], size: SIZE.usual, delay: DELAY_S.usual, board: 0 };

const set = (key) => (value) => change("PATCH", "/settings", { [key]: value });
const qrCode = (page) => h("img.qr", { src: address(`/links/${page}.svg`), alt: `QR code of the ${page} link` });

export function shareScreen() {
  const loading = load("/links");
  const overlay = { ...USUAL };

  return (state) => {
    const links = loading.value;
    if (!links) return waitingFor(loading);
    const { settings } = state;
    const isShared = new URL(links.console).searchParams.has("token");
    const rename = async ({ target }) => (await set("board_name")(target.value)) && toast("The board is renamed");
    return [
      card(
        "This board",
        field("Its name, on every page and export", settings.board_name, { maxlength: 60, onchange: rename }),
        isShared
          ? [help("Whoever scans this can change the score."), qrCode("console"), link("Console link", links.console)]
          : help("Only this computer can reach it. For phones and TVs, start crokicam with --host 0.0.0.0."),
      ),
      card(
        "Table display",
        help("For a TV or tablet beside the board. It only watches."),
        link("Table display link", links.table),
        isShared && h("details", {}, h("summary", {}, "Show its QR code"), qrCode("table")),
        toggle(
          "Hide the score at the table",
          "For tournaments: hides score, shots left and hammer here and on the TV. The overlay runs on.",
          settings.hide_table,
          set("hide_table"),
        ),
      ),
      overlayCard(state, links, overlay),
    ];
  };
}

function overlayCard(state, links, overlay) {
  const choose = (key) => editing((value) => (overlay[key] = value));
  const options = Object.fromEntries(Object.entries(overlay).filter(([key, value]) => value !== USUAL[key]));
  const url = new URL(links.overlay);
  for (const [key, value] of Object.entries(options)) url.searchParams.set(key, value);
  const positions = POSITIONS.map((value) => ({ value, label: capitalised(value.replace("-", " ")) }));
  return card(
    "Broadcast overlay",
    toggle("Show the overlay", "Switch it off between matches.", !state.settings.hide_overlay, (on) =>
      set("hide_overlay")(!on),
    ),
    group("Position", h(".positions", {}, choice(positions, overlay.position, choose("position")))),
    group("Size", choice(SIZES, overlay.size, choose("size"))),
    toggle("Board diagram", "With the last shot's trail.", overlay.board === 1, (on) => choose("board")(Number(on))),
    numberField("Delay to match the video, in seconds", overlay.delay, choose("delay"), {
      min: DELAY_S.low,
      max: DELAY_S.high,
      step: "any",
    }),
    link("Link for a browser source", url.href),
    linkButton("File for OBS that keeps retrying", address("/overlay.html", options), {
      icon: "download",
      download: true,
    }),
    hasCamera(state) && link("Annotated camera (MJPEG)", links.stream),
    link("Data source for vMix (JSON)", links.vmix),
  );
}

function link(label, href) {
  // The clipboard API needs HTTPS, which a board on a home network does not have.
  function copy() {
    this.closest(".link").querySelector("input").select();
    if (document.execCommand("copy")) toast("Copied");
  }
  const actions = row(button("Copy", copy), linkButton("Open", href, { target: "_blank" }));
  return h(".link", {}, field(label, href, { readonly: true }), actions);
}
