// Holds the camera's focus, exposure and colour where its automatic modes had put them.
//
// Android tells a page neither the focus distance nor the ISO that those modes chose, and its manual modes start from
// other values. So each is found by trial, against the picture as it was, and is held only if that picture comes back.

import { pause } from "../ui.js";

// Where a board may be, evenly spread over a lens's travel.
const DISTANCES_M = [1, 1.3, 0.8, 1.8, 0.65, 2.8, 0.5];
// Shares of the sharpness under autofocus: as good as it, and good enough to hold.
const AS_SHARP = 0.97;
const SHARP_ENOUGH = 0.88;
const BRIGHTNESS_TOLERANCE = 0.05;
const ISO_TRIES = 5;
const FIRST_ISO = 400;
// A picture's levels go as the light to the power of one over this.
const GAMMA = 2.2;
// A change shows in the picture some frames after it is accepted.
const SHOWS_AFTER_MS = 350;
const SAMPLE_PX = 320;
const MODES = ["focusMode", "exposureMode", "whiteBalanceMode"];

const offers = (camera, mode, value) => camera.capabilities[mode]?.includes(value);

/** The camera as the trials use it. `video` shows its `track`. */
export function cameraOf(track, video) {
  return {
    capabilities: track.getCapabilities?.() ?? {},
    settings: () => track.getSettings(),
    async set(settings) {
      await track.applyConstraints({ advanced: [settings] }).catch(() => {}); // the next look shows a refusal
      await pause(SHOWS_AFTER_MS);
    },
    look: () => lookAt(video),
  };
}

/** Safari offers white balance alone, which is not worth asking its camera to start again for. */
export const canHold = (camera) => offers(camera, "focusMode", "manual") || offers(camera, "exposureMode", "manual");

/** Takes some seconds, in which the picture is no use to a referee. Resolves to the names of what is held. */
export async function hold(camera) {
  const held = [];
  if (offers(camera, "focusMode", "manual") && (await holdFocus(camera))) held.push("focus");
  if (offers(camera, "exposureMode", "manual") && (await holdExposure(camera))) held.push("exposure");
  if (offers(camera, "whiteBalanceMode", "manual")) await camera.set({ whiteBalanceMode: "manual" });
  return held;
}

export function letGo(camera) {
  const modes = MODES.filter((mode) => offers(camera, mode, "continuous"));
  return camera.set(Object.fromEntries(modes.map((mode) => [mode, "continuous"])));
}

async function holdFocus(camera) {
  const wanted = camera.look().sharpness;
  const { min, max } = camera.capabilities.focusDistance ?? {};
  // A webcam does report its distance, in units of its own.
  const distances = [camera.settings().focusDistance, ...DISTANCES_M].filter((each) => each >= min && each <= max);
  let best = { sharpness: 0 };
  for (const focusDistance of new Set(distances)) {
    await camera.set({ focusMode: "manual", focusDistance });
    const { sharpness } = camera.look();
    if (sharpness >= AS_SHARP * wanted) return true;
    if (sharpness > best.sharpness) best = { sharpness, focusDistance };
  }
  const isHeld = best.sharpness >= SHARP_ENOUGH * wanted;
  await camera.set(isHeld ? { focusMode: "manual", focusDistance: best.focusDistance } : { focusMode: "continuous" });
  return isHeld;
}

async function holdExposure(camera) {
  const wanted = camera.look().brightness;
  const range = camera.capabilities.iso;
  const within = (iso) => Math.round(Math.min(Math.max(iso, range.min), range.max));
  let iso = range && within(FIRST_ISO);
  for (let tries = range ? ISO_TRIES : 1; tries > 0; tries--) {
    await camera.set(range ? { exposureMode: "manual", iso } : { exposureMode: "manual" });
    const ratio = wanted / camera.look().brightness;
    if (Math.abs(ratio - 1) <= BRIGHTNESS_TOLERANCE) return true;
    iso = range && within(iso * ratio ** GAMMA);
  }
  await camera.set({ exposureMode: "continuous" });
  return false;
}

/** The mean green level of the picture's middle, and its steps from pixel to pixel against that level. */
function lookAt(video) {
  const context = new OffscreenCanvas(SAMPLE_PX, SAMPLE_PX).getContext("2d");
  const [left, top] = [video.videoWidth, video.videoHeight].map((length) => Math.round((length - SAMPLE_PX) / 2));
  context.drawImage(video, -left, -top, video.videoWidth, video.videoHeight);
  const { data } = context.getImageData(0, 0, SAMPLE_PX, SAMPLE_PX);
  let sum = 0;
  let steps = 0;
  for (let green = 5; green < data.length; green += 4) {
    sum += data[green];
    steps += (data[green] - data[green - 4]) ** 2;
  }
  const brightness = Math.max(sum / SAMPLE_PX ** 2, 1);
  return { brightness, sharpness: Math.sqrt(steps) / brightness };
}
