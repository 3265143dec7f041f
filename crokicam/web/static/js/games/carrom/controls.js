// Correcting carrom, and scoring it by hand.

import { photoButton } from "../../console/photo.js";
import { editing, record, session } from "../../console/session.js";
import { openSheet, recording } from "../../console/sheet.js";
import { sideOptions } from "../../console/shot-sheet.js";
import {
  button,
  choice,
  form,
  group,
  help,
  labelled,
  named,
  numberField,
  row,
  stepper,
  submit,
} from "../../console/widgets.js";
import { SIDES, capitalised, roundNumber } from "../../story.js";
import { COINS_EACH, LOOKS, currentLook } from "./view.js";

export const CORRECTION = "correct_stroke";

const MOST = { white: COINS_EACH, black: COINS_EACH, queen: 1, striker: 1 };
const CALLED = [
  { value: "none", label: "No" },
  { value: "other", label: "Yes" },
];
const MOST_POINTS = 40;

/** A counter for each kind of piece. The order is kept, since the first coin to fall may settle the colours. */
function pieceCounters(label, kinds, onChange) {
  const counter = ([kind, most]) => {
    const count = kinds.filter((each) => each === kind).length;
    const setTo = (wanted) =>
      onChange(wanted > count ? [...kinds, kind] : kinds.filter((_, index) => index !== kinds.lastIndexOf(kind)));
    return labelled(named(LOOKS[kind], capitalised(kind)), stepper(`${label}: ${kind}`, count, setTo, most));
  };
  return group(label, Object.entries(MOST).map(counter));
}

/** The facts of a stroke. `onChange` gets the one that changed. */
function strokeFacts(stroke, onChange) {
  const offBoard = [
    { value: "", label: "Nothing" },
    ...Object.keys(MOST).map((value) => ({ value, label: capitalised(value) })),
  ];
  return [
    pieceCounters("Pocketed", stroke.pocketed, (pocketed) => onChange({ pocketed })),
    group(
      "Off the board",
      choice(offBoard, stroke.off_board?.[0] ?? "", (kind) => onChange({ off_board: kind ? [kind] : [] })),
    ),
    group(
      "Foul called, such as touching a coin",
      choice(CALLED, stroke.foul === "other" ? "other" : "none", (foul) => onChange({ foul })),
    ),
  ];
}

export const shotCorrections = (_, stroke, correct) => strokeFacts(stroke, (changes) => correct(changes)());

export const addShot = (placing) => () => {
  const stroke = { type: "stroke", pocketed: [], off_board: [], ...placing };
  const edit = editing((changes) => Object.assign(stroke, changes));
  openSheet((state) => ({
    title: "Add a stroke",
    body: [
      choice(sideOptions(state), stroke.team, (team) => edit({ team })),
      strokeFacts(stroke, edit),
      button("Add the stroke", recording({ ...stroke, foul: stroke.foul === "other" ? "other" : null }), {
        kind: "primary",
      }),
    ],
  }));
};

export const endRound = () => openRound();

/** With no `id`, the board in play. */
export function openRound(id) {
  const { match, play } = session.state;
  const board = match.rounds.find((each) => each.id === (id ?? (play.open && play.round)));
  const leader = board?.points[1] ? 1 : 0;
  const result = { winner: leader, points: board?.points[leader] ?? 0 };
  const save = () =>
    recording({
      type: "totals",
      round: board?.id,
      points: SIDES.map((team) => (team === result.winner ? result.points : 0)),
    })();
  openSheet((state) => ({
    title: `Board ${roundNumber(match, board?.id)}`,
    body: form(
      save,
      group(
        "Won by",
        choice(
          sideOptions(state),
          result.winner,
          editing((team) => (result.winner = team)),
        ),
      ),
      numberField("Points, with the queen's", result.points, (points) => (result.points = points), {
        min: 0,
        max: MOST_POINTS,
      }),
      submit("Save the board"),
    ),
  }));
}

function openColours() {
  openSheet((state) => {
    const { play } = state;
    const choose = (white) => recording({ type: "sides", white, round: play.round })();
    return {
      title: "Who plays white on this board?",
      body: choice(sideOptions(state), play.colours.indexOf("white"), choose),
    };
  });
}

export const MENU = [{ label: "Change who plays white", icon: "board", open: openColours }];

function openPhoto() {
  let queen = "";
  const upload = photoButton(() => ({ queen }));
  const colours = ["white", "black"].map((value) => ({ value, label: capitalised(value), look: LOOKS[value] }));
  openSheet(() => ({
    title: "Score the board from a photo",
    body: [
      group(
        "Who covered the queen?",
        choice(
          colours,
          queen,
          editing((colour) => (queen = colour)),
        ),
      ),
      help("Hold the phone over the finished board, with all four pockets in view."),
      upload(),
    ],
  }));
}

export function quickButtons(state, isByHand) {
  const { play } = state;
  const team = play.turn?.team ?? 0;
  const stroke =
    (...pocketed) =>
    () =>
      record({ type: "stroke", team, pocketed });

  // A foul belongs to that side's stroke just played. Failing that it is a turn of its own, such as touching a coin
  // while placing the striker.
  const foulBy = (side) => {
    const isOnLast = play.open && play.last?.team === side && !play.last.foul;
    const event = isOnLast ? { type: CORRECTION, shot: play.last.id } : { type: "stroke", team: side };
    return button(`Foul: ${play.names[side]}`, () => record({ ...event, foul: "other" }), {
      look: currentLook(state, side),
    });
  };

  const fell = (kind) => button(capitalised(kind), stroke(kind), { look: LOOKS[kind] });
  return [
    isByHand &&
      group(
        `What did ${play.turn?.player ?? play.names[team]} pocket?`,
        row(fell("white"), fell("black"), fell("queen")),
        row(button("Nothing", stroke(), { kind: "primary" }), fell("striker"), button("Several", addShot({ team }))),
      ),
    state.match.status === "playing" && row(SIDES.map(foulBy)),
    isByHand &&
      row(
        button("Score the board", () => openRound(), { icon: "list" }),
        button("From a photo", openPhoto, { icon: "camera" }),
      ),
  ];
}
