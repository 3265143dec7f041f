// Draws the report on a canvas. The browser has fonts for every name, which the board itself may not.

import { viewOf } from "../../games/views.js";
import { finalScore, SIDES } from "../../story.js";
import { particulars } from "../matches/words.js";
import { comparison, headline, leadOf } from "./story.js";

// In pixels. The width is what photo-sharing sites show.
const WIDTH = 1080;
const MARGIN = 48;
const PADDING = 44;
const GAP = 24;
const RESULT_HEIGHT = 420;
const ROW_HEIGHT = 92;
const LEAD_HEIGHT = 400;
const FOOT_HEIGHT = 84;
const MOST_ROWS = 8;
const MOST_ROUND_LABELS = 14;
const [LEFT, MIDDLE, RIGHT] = [MARGIN + PADDING, WIDTH / 2, WIDTH - MARGIN - PADDING];

export async function drawReport(match, report) {
  await document.fonts.load("600 40px Outfit", `0${match.names.join("")}`);
  const rows = comparison(report).slice(0, MOST_ROWS);
  const cards = [
    { height: RESULT_HEIGHT, draw: (pen) => drawResult(pen, match) },
    rows.length > 0 && { height: rows.length * ROW_HEIGHT + PADDING * 1.5, draw: (pen) => drawRows(pen, rows) },
    report.scores.length > 1 && { height: LEAD_HEIGHT, draw: (pen) => drawLead(pen, match, leadOf(match, report)) },
  ].filter(Boolean);

  const canvas = document.createElement("canvas");
  canvas.width = WIDTH;
  canvas.height = cards.reduce((sum, { height }) => sum + height + GAP, MARGIN + FOOT_HEIGHT);
  const pen = new Pen(canvas.getContext("2d"));
  pen.box(0, 0, WIDTH, canvas.height, 0, "--page");
  pen.context.translate(0, MARGIN);
  for (const { height, draw } of cards) {
    pen.box(MARGIN, 0, WIDTH - 2 * MARGIN, height, 36, "--card");
    draw(pen);
    pen.context.translate(0, height + GAP);
  }
  pen.text("crokicam", MIDDLE, FOOT_HEIGHT / 2 - GAP / 2, { size: 32, weight: 600, colour: "--quiet" });
  return canvas;
}

/** Partners get a line each. */
function linesOf(match, team) {
  const { players } = match.teams[team];
  return players.length > 1 ? [`${players[0]} &`, players[1]] : [match.names[team]];
}

function drawResult(pen, match) {
  pen.text(headline(match), MIDDLE, 72, { size: 50, weight: 600, colour: "--gold" });
  for (const team of SIDES) {
    const x = MIDDLE + (team ? 1 : -1) * 235;
    const colour = match.winner === 1 - team ? "--quiet" : "--text";
    pen.text(`${finalScore(match)[team]}`, x, 195, { size: 150, weight: 700, colour });
    const lines = linesOf(match, team);
    const size = lines.length > 1 ? 32 : 40;
    const widths = lines.map((line, index) =>
      pen.text(line, x + 26, 300 + 38 * (index - (lines.length - 1) / 2), { size, weight: 500, most: 370 }),
    );
    const width = Math.max(...widths);
    pen.disc(x - width / 2 - 8, 298, 18, viewOf(match).lookOf(match, team));
  }
  pen.text("–", MIDDLE, 190, { size: 80, colour: "--edge" });
  pen.text(particulars(match), MIDDLE, 372, { size: 28, colour: "--quiet" });
}

function drawRows(pen, rows) {
  const barWidth = MIDDLE - LEFT - 6;
  rows.forEach(({ label, sides }, index) => {
    const y = PADDING + 16 + index * ROW_HEIGHT;
    pen.text(label, MIDDLE, y, { size: 30, colour: "--quiet" });
    sides.forEach(({ text, share, isAhead, measure }, team) => {
      const [edge, align, inwards] = team ? [RIGHT, "right", -1] : [LEFT, "left", 1];
      const width = pen.text(text, edge, y, { size: 38, align, weight: isAhead ? 700 : 400 });
      const basis = measure.kind === "rate" && measure.count ? `${measure.total}/${measure.count}` : "";
      pen.text(basis, edge + inwards * (width + 14), y + 3, { size: 26, align, colour: "--quiet" });
      pen.box(team ? MIDDLE + 6 : LEFT, y + 28, barWidth, 12, 6, "--raised");
      const length = share * barWidth;
      pen.box(team ? MIDDLE + 6 : MIDDLE - 6 - length, y + 28, length, 12, 6, isAhead ? "--gold" : "--quiet");
    });
  });
}

function drawLead(pen, match, { points, reach, labelAt }) {
  const [top, bottom] = [116, LEAD_HEIGHT - 116]; // with room for a figure between the line and each name
  const lastX = points.at(-1)[0];
  const across = (x) => LEFT + 12 + ((RIGHT - LEFT - 24) * x) / lastX;
  const down = (lead) => (top + bottom) / 2 - ((bottom - top) * lead) / (2 * reach);
  const note = { size: 28, align: "left", colour: "--quiet" };
  pen.text(`▲ ${match.names[0]} ahead`, LEFT, 52, note);
  pen.text(`▼ ${match.names[1]} ahead`, LEFT, LEAD_HEIGHT - 48, note);
  pen.box(LEFT, down(0) - 1, RIGHT - LEFT, 2, 0, "--edge");
  const isSparse = lastX <= MOST_ROUND_LABELS;
  points.forEach(([x, lead], index) => {
    if (lead === null) return;
    const [lastAt, lastLead] = points[index - 1] ?? [0, null];
    if (lastLead !== null) pen.line(across(lastAt), down(lastLead), across(x), down(lead), "--gold");
    if (!isSparse || !labelAt(x)) return;
    pen.box(across(x) - 9, down(lead) - 9, 18, 18, 9, "--gold");
    const score = { size: 28, weight: 600 };
    pen.text(lead ? `+${Math.abs(lead)}` : "level", across(x), down(lead) + (lead < 0 ? 32 : -30), score);
  });
}

/** Draws in the page's own colours, which are named as in its style sheet. */
class Pen {
  constructor(context) {
    this.context = context;
    this.style = getComputedStyle(document.documentElement);
  }

  colour(name) {
    return this.style.getPropertyValue(name).trim();
  }

  box(x, y, width, height, radius, colour) {
    const { context } = this;
    context.fillStyle = this.colour(colour);
    context.beginPath();
    if (context.roundRect) context.roundRect(x, y, width, height, radius);
    else context.rect(x, y, width, height); // Safari before 16
    context.fill();
  }

  line(fromX, fromY, toX, toY, colour) {
    const { context } = this;
    Object.assign(context, { strokeStyle: this.colour(colour), lineWidth: 6, lineCap: "round" });
    context.stroke(new Path2D(`M${fromX} ${fromY}L${toX} ${toY}`));
  }

  disc(x, y, radius, { rgb }) {
    const { context } = this;
    Object.assign(context, { fillStyle: `rgb(${rgb})`, strokeStyle: this.colour("--quiet"), lineWidth: 3 });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }

  /** Text that is wider than `most` is shrunk to fit. Returns its width. */
  text(text, x, y, { size, weight = 400, colour = "--text", align = "center", most = RIGHT - LEFT }) {
    const { context } = this;
    context.font = `${weight} ${size}px ${this.style.fontFamily}`;
    Object.assign(context, { fillStyle: this.colour(colour), textAlign: align, textBaseline: "middle" });
    const needed = context.measureText(text).width;
    if (needed > most) context.font = `${weight} ${(size * most) / needed}px ${this.style.fontFamily}`;
    context.fillText(text, x, y);
    return context.measureText(text).width;
  }
}
