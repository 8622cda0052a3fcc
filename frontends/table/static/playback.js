// Puts the server's frames on the table, one after another, at a pace that a person can follow.

import { showActions } from "./actions.js";
import { cardName, isCard, SUIT_WORDS } from "./cards.js";
import { byId, setEnabled } from "./dom.js";
import { faceInHand, layOutHand, showHand } from "./hand.js";
import { addToLog, announce, clearLog } from "./log.js";
import { showMiddle, stockBox, topCard } from "./middle.js";
import { arrive, FLIGHT_MS, pause } from "./motion.js";
import { backsAt, PERSON, showSeats } from "./seats.js";
import { showRuleSheet } from "./sheet.js";

const THINKING_MS = { slow: 1500, normal: 900, fast: 400 };
const AFTER_A_TURN = ["skip", "debt"]; // Events that befall a seat, and need no thought.

/** Lays the table afresh, with the log of the hand so far. */
export function setTable({ events, scene }, table) {
  showRuleSheet(table);
  clearLog();
  addToLog(events);
  showHand({ hand: [], legal: [] });
  const hand = show(scene, table);
  announce(`Top card: ${cardName(scene.pile.at(-1))}. In force: ${SUIT_WORDS[scene.suit]}.`);
  if (events.some(({ move }) => move !== "starter")) return;
  arrive(hand, stockBox());
  arrive([topCard()], stockBox());
  for (let seat = 1; seat < scene.seats.length; seat++) arrive(backsAt(seat), stockBox());
}

/** Once `signal` is aborted the rest is shown at once, so the table never stops short of the saved game. */
export async function perform(frames, table, pace, signal) {
  let before = null;
  for (const frame of frames) {
    const { seat, move } = frame.events.find(({ move }) => !AFTER_A_TURN.includes(move)) ?? { seat: PERSON };
    const drawsAgain = move === "draw" && before?.move === "draw" && before.seat === seat;
    if (seat !== PERSON) await pause(THINKING_MS[pace] * (drawsAgain ? 0.5 : 1), signal);
    showMove(frame, table);
    before = { seat, move };
  }
  // The second half of a double tap must find the table still busy. Draws may come as fast as they like.
  if (before?.seat === PERSON && before.move !== "draw") await pause(FLIGHT_MS, signal);
}

/** Points out the control that makes the champion's move. */
export function showHint({ move, call, text }) {
  const control = byId("felt").querySelector(`[data-move="${call ?? move}"]`);
  control.classList.add("hinted");
  showNote("advice", text);
  layOutHand();
  control.scrollIntoView({ block: "nearest" });
  announce(text);
}

/** Says why a card cannot be laid. The prompt need not say it too. */
export function showReason(card, { barred, prompt }) {
  const text = barred[card];
  byId("prompt").textContent = prompt.replace(text, "").trim();
  showNote("setback", text);
  layOutHand();
  announce(text);
}

function showNote(kind, text) {
  Object.assign(byId("note"), { className: kind, textContent: text, hidden: !text });
}

function showMove({ events, scene }, table) {
  const laid = events.find(({ move }) => isCard(move));
  const origin =
    laid &&
    (laid.seat === PERSON ? faceInHand(laid.move) : backsAt(laid.seat).at(-1)).getBoundingClientRect();
  const drawn = show(scene, table);
  if (laid) arrive([topCard()], origin);
  arrive(drawn, stockBox());
  for (const { seat, took, text } of events) {
    if (took && seat !== PERSON) arrive(backsAt(seat).slice(-took), stockBox());
    announce(text);
  }
  const received = drawn.map((face) => cardName(face.parentNode.dataset.move));
  if (received.length) announce(`You receive: ${received.join(", ")}.`);
  addToLog(events);
}

/** Returns the faces of the cards that are new in the person's hand. */
function show(scene, table) {
  document.querySelector(".hinted")?.classList.remove("hinted");
  showSeats(scene);
  showMiddle(scene, table);
  showActions(scene, table);
  showNote("setback", scene.setback);
  setEnabled(byId("hint"), scene.legal.length > 0);
  byId("prompt").textContent =
    scene.result?.title ?? (scene.prompt || `${scene.seats[scene.turn].name} is playing…`);
  return showHand(scene);
}
