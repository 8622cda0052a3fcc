// The person's cards: a fan, or several rows when one would leave too little of each card to tap.

import { cardFace } from "./art.js";
import { cardName, inOrder, isCard } from "./cards.js";
import { byId, isEnabled, make, setEnabled, unseen } from "./dom.js";

// How much of a card shows beside the next one, and above the next row.
const LEAST_WIDTH = 0.48;
const MOST_WIDTH = 0.76;
const ROW_HEIGHT = 0.52;
const CARD_HEIGHT = 1.4;
const LEAST_CARD_PX = 40;
const FINGER_PX = 24;

const hand = byId("hand");
const slots = () => [...hand.children];

let chosen = null; // Of two cards that are alike, the one that was tapped is the one that leaves.

const copiesOf = (card) => slots().filter((slot) => slot.dataset.move === card);
const leaving = (card) => (copiesOf(card).includes(chosen) ? chosen : copiesOf(card).at(-1));

export const faceInHand = (card) => leaving(card).firstChild;

/** Returns the faces of the cards that were not in the hand before. */
export function showHand({ hand: cards, legal, drawn }) {
  for (const card of slots().map((slot) => slot.dataset.move)) {
    if (copiesOf(card).length > cards.filter((held) => held === card).length) leaving(card).remove();
  }
  const newFaces = [];
  inOrder(cards).forEach((card, index) => {
    if (hand.children[index]?.dataset.move === card) return;
    newFaces.push(hand.insertBefore(slotFor(card), hand.children[index] ?? null).firstChild);
  });
  // Naming a suit or making a call, the person wants to see the whole hand.
  const isChoosingCard = legal.some((move) => isCard(move) || move === "draw" || move === "pass");
  for (const slot of slots()) {
    const isPlayable = legal.includes(slot.dataset.move);
    setEnabled(slot, isPlayable);
    slot.classList.toggle("playable", isPlayable);
    slot.classList.toggle("dimmed", isChoosingCard && !isPlayable);
    slot.classList.toggle("drawn", slot === copiesOf(drawn).at(-1));
    slot.tabIndex = isPlayable ? 0 : -1;
  }
  if (cards.length && !slots().some(isEnabled)) hand.firstChild.tabIndex = 0;
  layOutHand();
  return newFaces;
}

function slotFor(card) {
  const slot = make("button", "slot", cardFace(card), unseen(cardName(card)));
  slot.dataset.move = card;
  slot.onclick = () => (chosen = slot);
  return slot;
}

const excess = () => document.body.offsetHeight - innerHeight;
const isTooTall = () => excess() > 1;

/** If the page is taller than the screen, the table packs closer, the cards shrink, and at last they scroll. */
export function layOutHand() {
  byId("felt").removeAttribute("data-cramped");
  hand.removeAttribute("style");
  hand.classList.remove("scrolls-within");
  if (!hand.children.length) return;
  let width = hand.firstChild.firstChild.offsetWidth;
  arrange(width);
  byId("felt").toggleAttribute("data-cramped", isTooTall());
  while (isTooTall() && width > LEAST_CARD_PX) {
    width = Math.max(LEAST_CARD_PX, Math.floor(0.93 * width));
    hand.style.setProperty("--card", `${width}px`);
    arrange(width);
  }
  if (!isTooTall()) return;
  hand.style.maxHeight = `${Math.max(2 * width, hand.offsetHeight - excess())}px`;
  hand.classList.add("scrolls-within");
  arrange(width); // A scroll bar may have taken some room.
}

/** Each button's box is the part of its card that always shows. */
function arrange(cardPx) {
  const all = slots();
  const room = hand.clientWidth / cardPx; // All lengths here are in card widths.
  const leastWidth = Math.max(LEAST_WIDTH, FINGER_PX / cardPx);
  const rows = Math.ceil(all.length / Math.max(1, Math.floor((room - 1) / leastWidth) + 1));
  const perRow = Math.ceil(all.length / rows);
  const step = Math.min(MOST_WIDTH, (room - 1) / Math.max(1, perRow - 1));
  hand.style.setProperty("--height", CARD_HEIGHT * (1 + ROW_HEIGHT * (rows - 1)));

  all.forEach((slot, index) => {
    const [row, column] = [Math.floor(index / perRow), index % perRow];
    const inRow = Math.min(perRow, all.length - row * perRow);
    const offCentre = column - (inRow - 1) / 2;
    const bend = rows === 1 ? offCentre / Math.max(3, inRow / 2) : 0;
    const place = {
      x: (room - 1) / 2 + offCentre * step,
      y: row * ROW_HEIGHT * CARD_HEIGHT + 0.12 * bend ** 2,
      span: column === inRow - 1 ? 1 : step,
      height: CARD_HEIGHT * (row === rows - 1 ? 1 : ROW_HEIGHT),
      bend,
    };
    for (const [name, value] of Object.entries(place)) slot.style.setProperty(`--${name}`, value);
  });
}

addEventListener("resize", layOutHand);
