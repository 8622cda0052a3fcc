// The keys that work wherever the focus is: a letter for a wish, and the arrows.

import { byId, isEnabled, isInDialog } from "./dom.js";
import { releaseFocus } from "./focus.js";

/** `shortcuts` has a function for each letter. */
export function connectKeys(shortcuts) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isInDialog()) return;
    const shortcut = shortcuts[event.key.toLowerCase()];
    if (shortcut && !event.repeat) {
      releaseFocus();
      shortcut();
    }
    // A list that has the focus would take the key as a choice, and deal another game.
    if (shortcut || movesAlong(event)) event.preventDefault();
  });
}

/** Along the hand and the buttons below it. From a button, a hand with no card to lay is passed over. */
function movesAlong({ key, target }) {
  const cards = [...byId("hand").children];
  const buttons = [...byId("actions").children].filter(isEnabled);
  const group = buttons.includes(target) && !cards.some(isEnabled) ? buttons : [...cards, ...buttons];
  const here = group.indexOf(target);
  const places =
    here < 0 ? { ArrowLeft: -1, ArrowRight: 0 } : { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 };
  if (key in places) group.at(places[key] % group.length)?.focus();
  return key in places;
}
