import { html } from "../ui.js";

// Strokes on a 24 by 24 grid.
const PATHS = {
  board: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M12 12h.01",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  list: "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  screen: "M3 5h18v11H3zM8 20h8M12 16v4",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  pause: "M8 5v14M16 5v14",
  play: "M7 4.5v15L19 12z",
  film: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M10.5 9v6l4.5-3z",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  more: "M5 11.5v1M12 11.5v1M19 11.5v1",
  close: "M6 6l12 12M18 6 6 18",
  check: "M4.5 12.5l5 5 10-11",
  warning: "M12 4 2.5 20h19zM12 10v4M12 17h.01",
  question: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 17h.01",
  hammer: "M4 20l9.5-9.5M10 7l4-4 7 7-4 4z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  next: "M9 5l7 7-7 7",
  back: "M15 5l-7 7 7 7",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4c0 3 1 5 3.5 5.5M17 6h3c0 3-1 5-3.5 5.5M12 15v5M8 20h8",
  crown: "M4 18 3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h4",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  video: "M3 6h12v12H3zM15 10.5 21 7v10l-6-3.5",
  photo: "M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9h.01",
  people:
    "M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M3 20a6 6 0 0 1 12 0M16 5a3.3 3.3 0 0 1 0 6.3M18 14.8a6 6 0 0 1 3 5.2",
  up: "M6 18 18 6M9 6h9v9",
  down: "M6 6l12 12M18 9v9H9",
  steady: "M4 12h16M15 7l5 5-5 5",
  chart: "M5 20v-8M12 20V4M19 20V9",
  target: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14M12 2v6M12 16v6M2 12h6M16 12h6",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
  swap: "M7 4 3 8l4 4M3 8h15M17 12l4 4-4 4M21 16H6",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v5M12 8h.01",
};

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
