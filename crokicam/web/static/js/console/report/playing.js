// Playing a round's shots one after another on the diagram.

import { useEffect, useState } from "../../ui.js";

const SLOWER_BY = 1.5;
// After this a piece is only spinning down.
const LONGEST_S = 2.4;
const REST_MS = 1100;

/**
 * `steps` are the board after each shot. Gives {place, shown, isPlaying, goTo(place), play()}.
 * While a shot runs, `shown` is the board before it with its trails so far. Otherwise it is null.
 */
export function usePlaying(steps) {
  const [place, setPlace] = useState(0);
  const [isPlaying, setPlaying] = useState(false);
  const [timeS, setTimeS] = useState(null);

  useEffect(() => {
    if (!isPlaying) return;
    const timesS = (steps[place]?.trails ?? []).flatMap(({ points }) => points.map(([pointS]) => pointS));
    const flickS = Math.min(...timesS);
    const restS = Math.min(Math.max(...timesS), flickS + LONGEST_S);
    const startMs = performance.now();
    let timer = null;
    let frame = null;
    function draw() {
      const nowS = flickS + (performance.now() - startMs) / 1000 / SLOWER_BY;
      setTimeS(nowS < restS ? nowS : null);
      if (nowS < restS) frame = requestAnimationFrame(draw);
      else if (place + 1 < steps.length) timer = setTimeout(setPlace, REST_MS, place + 1);
      else setPlaying(false);
    }
    draw();
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [isPlaying, place]);

  function goTo(wanted) {
    setPlaying(false);
    setPlace(wanted);
  }
  function play() {
    if (place >= steps.length - 1) setPlace(0);
    setPlaying(true);
  }
  const isRunning = isPlaying && timeS !== null && steps[place];
  const shown = isRunning ? { ...(steps[place - 1] ?? steps[place]), trails: trailsUntil(steps[place], timeS) } : null;
  return { place, shown, isPlaying, goTo, play };
}

const trailsUntil = ({ trails }, timeS) =>
  trails.map((trail) => ({ ...trail, points: trail.points.filter(([pointS]) => pointS <= timeS) }));
