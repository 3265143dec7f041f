// The phone's camera and screen.

// 4:3 is the whole sensor on most phones, and suits a round board. This size is about 1.4 pixels to a millimetre.
const WANTED = {
  facingMode: "environment",
  width: { ideal: 1600, max: 1920 },
  height: { ideal: 1200, max: 1920 },
  frameRate: { ideal: 30 },
};
// A second of frames may wait while the page is busy.
const BUFFERED_FRAMES = 30;
const WHY_NOT = {
  NotAllowedError: "The camera was not allowed. Allow it in the browser's settings for this page, and try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "A call or another app has the camera. End that, and try again.",
};

/** Resolves to the camera's track, or rejects with an Error whose message can be shown as it is. */
export async function openCamera() {
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    return stream.getVideoTracks()[0];
  } catch (error) {
    throw new Error(WHY_NOT[error.name] ?? `The camera did not start (${error.name}).`);
  }
}

/** Yields upright VideoFrames stamped with their capture times, until the track ends. The caller closes each. */
export function framesOf(track, video) {
  return "MediaStreamTrackProcessor" in window ? framesFromTrack(track) : framesFromPreview(track, video);
}

async function* framesFromTrack(track) {
  const reader = new MediaStreamTrackProcessor({ track, maxBufferSize: BUFFERED_FRAMES }).readable.getReader();
  for (;;) {
    const { value: frame, done } = await reader.read();
    if (done) return;
    if (frame.rotation || frame.flip) {
      const upright = redrawn(frame, frame.displayWidth, frame.displayHeight, frame.timestamp);
      frame.close();
      yield upright;
    } else {
      yield frame;
    }
  }
}

/** Safari gives a page its camera's frames only by way of a <video>. */
async function* framesFromPreview(track, video) {
  while (track.readyState === "live") {
    const shown = await new Promise((resolve) => video.requestVideoFrameCallback((_, facts) => resolve(facts)));
    const timestamp = Math.round(1000 * (shown.captureTime ?? shown.presentationTime));
    if (video.videoWidth > 0) yield redrawn(video, video.videoWidth, video.videoHeight, timestamp);
  }
}

let canvas = null;

/** An encoder ignores a frame's rotation, and a canvas applies it. */
function redrawn(source, width, height, timestamp) {
  if (canvas?.width !== width || canvas.height !== height) canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d", { alpha: false }).drawImage(source, 0, 0, width, height);
  return new VideoFrame(canvas, { timestamp });
}

export const canKeepAwake = () => "wakeLock" in navigator;

/** Resolves to a lock that keeps the screen on until the page is hidden, or to null if there is none to be had. */
export const keepAwake = async () => (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;

export const screenAngle = () => screen.orientation?.angle ?? 0;
