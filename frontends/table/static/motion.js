// How cards travel, and how long the table waits between moves.

export const FLIGHT_MS = 320;
const STAGGER_MS = 45;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Waits, but no longer once `signal` is aborted. */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener("abort", resolve);
    setTimeout(resolve, milliseconds);
  });
}

/** Cards that are already in their new places arrive there, one by one, from the box `origin`. */
export function arrive(cards, origin) {
  if (reducedMotion.matches) return;
  cards.forEach((card, index) => {
    const place = card.getBoundingClientRect();
    const x = origin.x + origin.width / 2 - (place.x + place.width / 2);
    const y = origin.y + origin.height / 2 - (place.y + place.height / 2);
    // A card in flight takes no tap, least of all one that is meant for the stock.
    const atOrigin = { translate: `${x}px ${y}px`, scale: origin.width / card.offsetWidth, pointerEvents: "none" };
    card.animate([atOrigin, { pointerEvents: "none" }], {
      duration: FLIGHT_MS,
      delay: index * STAGGER_MS,
      easing: "cubic-bezier(0.2, 0.7, 0.3, 1)",
      fill: "backwards",
    });
  });
}
