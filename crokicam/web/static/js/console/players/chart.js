// A line chart, drawn by uPlot, which is fetched only when a screen has one.

import { html, useEffect, useRef } from "../../ui.js";

const FONT = "12px Outfit, system-ui, sans-serif";
const WHOLE_STEPS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 5000];
const MOST_MARKED_POINTS = 30;

/**
 * `points` are [x, y]. `mark` is a level to compare with, drawn dashed. `label` says in words what the chart shows.
 * `range` fixes the y axis, and `isWhole` keeps its ticks to whole numbers.
 */
export function Chart({
  points,
  label,
  mark = null,
  heightPx = 150,
  range,
  isWhole,
  writeX = String,
  writeY = String,
}) {
  const box = useRef(null);
  useEffect(() => {
    const element = box.current;
    let chart = null;
    let isWanted = true;
    const size = () => ({ width: element.clientWidth, height: heightPx });
    const watcher = new ResizeObserver(() => chart?.setSize(size()));
    import("../../../vendor/uplot.js").then(({ default: Plot }) => {
      if (!isWanted) return;
      const data = [points.map(([x]) => x), points.map(([, y]) => y), points.map(() => mark)];
      const look = { element, range, isWhole, writeX, writeY, isMarked: points.length <= MOST_MARKED_POINTS };
      chart = new Plot({ ...size(), ...optionsFor(look) }, data, element);
      watcher.observe(element);
    });
    return () => {
      isWanted = false;
      watcher.disconnect();
      chart?.destroy();
    };
  }, [JSON.stringify([points, mark])]);
  return html`<div class="chart" ref=${box} style=${{ height: `${heightPx}px` }} role="img" aria-label=${label} />`;
}

function optionsFor({ element, range, isWhole, writeX, writeY, isMarked }) {
  const colour = (name) => getComputedStyle(element).getPropertyValue(name).trim();
  const gold = colour("--gold");
  const axis = (write) => ({
    font: FONT,
    stroke: colour("--quiet"),
    ticks: { show: false },
    values: (_, ticks) => ticks.map(write),
  });
  return {
    legend: { show: false },
    cursor: { show: false },
    padding: [8, 14, 0, 0],
    scales: { x: { time: false }, y: range ? { range } : {} },
    axes: [
      { ...axis(writeX), size: 24, incrs: WHOLE_STEPS, space: 44, grid: { show: false } },
      {
        ...axis(writeY),
        ...(isWhole && { incrs: WHOLE_STEPS }),
        size: 40,
        space: 28,
        grid: { stroke: colour("--raised"), width: 1 },
      },
    ],
    series: [
      {},
      {
        stroke: gold,
        fill: `${gold}1f`,
        width: 2.5,
        spanGaps: false,
        points: { show: isMarked, size: 7, fill: gold },
      },
      { stroke: colour("--text"), width: 1, dash: [5, 5], points: { show: false } },
    ],
  };
}
