// The keyboard: its focus follows the turn, and a few keys work wherever the focus is.

import { byId, isEnabled } from "./dom.js";

// In order of preference. A call is a gamble, so Enter never makes one unasked.
const NEXT_MOVE = [
  ".failure button",
  ".hinted",
  "#hand .playable",
  '#actions [aria-disabled="false"]:not([data-move="call:cards"], [data-move="call:last_card"])',
  "#stock.playable",
  "#open-result",
];

// On a touch screen, a ring round a card would look like advice.
let usesKeys = !matchMedia("(pointer: coarse)").matches;

const isInDialog = () => document.querySelector("dialog[open]") !== null;

export function focusNextMove() {
  const focused = document.activeElement;
  if (!usesKeys || isInDialog() || focused.matches("#toolbar select")) return; // Arrows may be on their way.
  const next = NEXT_MOVE.map((selector) => document.querySelector(selector)).find(Boolean);
  const staysPut = focused.matches("[data-move]") && isEnabled(focused) && next?.matches(".playable:not(.hinted)");
  if (!staysPut) next?.focus({ preventScroll: true });
}

/** `shortcuts` has a function for each letter. */
export function connectKeys(shortcuts) {
  addEventListener("keydown", (event) => {
    usesKeys = true;
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey || isInDialog()) return;
    const shortcut = shortcuts[event.key.toLowerCase()];
    if (shortcut && !event.repeat) shortcut();
    if (shortcut || movesAlongHand(event)) event.preventDefault();
  });
  for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", focusNextMove);
}

function movesAlongHand({ key, target }) {
  const cards = [...byId("hand").children];
  const here = cards.indexOf(target);
  const places =
    here < 0 ? { ArrowLeft: -1, ArrowRight: 0 } : { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 };
  if (key in places) cards.at(places[key] % cards.length)?.focus();
  return key in places;
}
