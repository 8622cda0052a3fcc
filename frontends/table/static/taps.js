// One gesture does one thing. A tap that merely goes on from the last must not act on what has come under it.

import { NOTICE_MS } from "./focus.js";

const FINGER_PX = 16;

let last = { x: Infinity, y: Infinity, time: -Infinity };
let lastDialog = null; // Where the last tap that counted went; null for the page itself.
let heldUntil = 0;

/** A dialog has opened unasked. Taps do nothing until the screen has been left alone for a moment. */
export function holdTaps() {
  heldUntil = performance.now() + NOTICE_MS;
}

/** `onMove` gets each move that is tapped, and whether the tap repeats the one before it. */
export function connectTaps(onMove) {
  const onTap = (tap) => {
    const isPointed = tap.detail > 0; // A key clicks too.
    const isRepeat = isPointed && repeatsTheLast(tap);
    const dialog = tap.target.closest("dialog");
    const isHeld = isPointed && performance.now() < heldUntil;
    if (isHeld) holdTaps();
    if (isHeld || (isRepeat && dialog !== lastDialog)) {
      tap.preventDefault();
      tap.stopPropagation();
      return;
    }
    lastDialog = dialog;
    const control = tap.target.closest("[data-move]");
    if (control) onMove(control.dataset.move, isRepeat);
  };
  addEventListener("click", onTap, { capture: true });
}

/** Not every touch screen counts its taps, and a person who is kept waiting taps again. */
function repeatsTheLast({ detail, target, x, y }) {
  const before = last;
  last = { x, y, time: performance.now() };
  const isInPlace = Math.hypot(x - before.x, y - before.y) < FINGER_PX;
  const isSoon = last.time - before.time < NOTICE_MS || target.closest("#felt[data-busy]") !== null;
  return detail > 1 || (isInPlace && isSoon);
}
