// Where the keyboard's focus goes. It follows the turn, but is never taken from where the person put it.

import { isEnabled, isInDialog } from "./dom.js";

// In order of preference. A call is a gamble, so Enter never makes one unasked.
const NEXT_MOVE = [
  ".failure button",
  ".hinted",
  "#hand .playable",
  '#actions [aria-disabled="false"]:not([data-move="call:cards"], [data-move="call:last_card"])',
  "#stock.playable",
  "#open-result",
];
const PRESSES = ["Enter", " "];
const STEPS = ["Tab", "ArrowLeft", "ArrowRight", "Home", "End"];
export const NOTICE_MS = 600; // How long a person takes to notice that something has changed.

// On a touch screen, a ring round a card would look like advice.
let usesKeys = !matchMedia("(pointer: coarse)").matches;
let isPointing = false;
let spare = null; // The page may move the focus from here: it put it here, or the person is done with it.
let pressed = null; // Where the last press went.
let unnoticed = null; // { control, until }: it has only just got the focus, so no press is meant for it.

// A dialog that has just closed may still hold the focus.
const isSpare = () => document.activeElement === spare || document.activeElement.matches("body, dialog:not([open]) *");

export function focusNextMove() {
  if (!usesKeys || isInDialog() || !isSpare()) return;
  const focused = document.activeElement;
  const next = NEXT_MOVE.map((selector) => document.querySelector(selector)).find(Boolean);
  const staysPut = focused.matches("[data-move]") && isEnabled(focused) && next?.matches(".playable:not(.hinted)");
  if (!next || next === focused || staysPut) return;
  (spare = next).focus();
  // A card that was laid has gone, but the next press may still be meant for the stock or a dialog's button.
  if (pressed?.isConnected) waitToBeNoticed();
  pressed = null;
}

/** The person is done with the control that has the focus, and expects it to follow the game. */
export function releaseFocus() {
  spare = document.activeElement;
  pressed = null;
}

/** Whether a dialog may open by itself once a hand has ended, when its cards are of no more use. */
export const mayInterrupt = () => !isInDialog() && (isSpare() || document.activeElement.matches("[data-move]"));

/** The focus has moved unasked. Presses do nothing there until the keys have been left alone for a moment. */
export function waitToBeNoticed() {
  unnoticed = { control: document.activeElement, until: performance.now() + NOTICE_MS };
}

function onKey(event) {
  usesKeys = true;
  isPointing = false;
  if (STEPS.includes(event.key)) {
    unnoticed = null;
    if (!isInDialog()) spare = null;
  }
  if (!PRESSES.includes(event.key) || !event.target.matches("button")) return;
  if (event.repeat || (event.target === unnoticed?.control && performance.now() < unnoticed.until)) {
    event.preventDefault();
    waitToBeNoticed();
  } else {
    pressed = event.target;
  }
}

/** A pointer leaves the focus behind it by the way, and a move that is made has no more need of it. */
function onUse({ type, target }) {
  const isStillChoosing = type === "click" && target.closest("select");
  const move = target.closest("[data-move], #open-result");
  if (!target.closest("dialog") && (isPointing ? !isStillChoosing : move && isEnabled(move)))
    spare = document.activeElement;
}

addEventListener("keydown", onKey, { capture: true });
addEventListener("pointerdown", () => (isPointing = true));
for (const type of ["click", "change"]) addEventListener(type, onUse, { capture: true });
