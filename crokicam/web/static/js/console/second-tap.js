// The second half of a double tap must not press whatever the first half put under the finger.

const DOUBLE_TAP_MS = 400;
const SAME_PLACE_PX = 30;

let isTouch = false;
let last = null;

function isSecondTap({ timeStamp, clientX, clientY, detail }) {
  // A mouse's clicks are counted for us. A finger's are not, on every phone.
  if (!isTouch) return detail > 1;
  return timeStamp - last.timeStamp < DOUBLE_TAP_MS && Math.hypot(clientX - last.x, clientY - last.y) < SAME_PLACE_PX;
}

function onClick(event) {
  // A key press has no count, and a label passes its own click on to its field.
  if (event.detail === 0 || event.target.matches("input")) return;
  const control = event.target.closest("button, a, label, summary, svg[role], dialog");
  const isOther = last && control && control !== last.control;
  if (isOther && isSecondTap(event)) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  last = { control, timeStamp: event.timeStamp, x: event.clientX, y: event.clientY };
}

function onPointerDown({ pointerType }) {
  isTouch = pointerType === "touch";
}

addEventListener("pointerdown", onPointerDown, true);
addEventListener("click", onClick, true);
