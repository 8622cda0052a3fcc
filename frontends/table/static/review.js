// The review of a hand that has ended: a curve of the person's chance, and their decisions one by one.

import { cardFace } from "./art.js";
import { cardName, inOrder } from "./cards.js";
import { curve, legend, percent, placeAt } from "./curve.js";
import { byId, counted, make, setEnabled, unseen } from "./dom.js";
import { ask } from "./server.js";

const dialog = byId("review");
let steps = [];
let chances = []; // One for each step, and one more for the end of the hand.
let place = 0;

const grades = () => steps.map((step) => step.grade);

export function openReview(save) {
  const asking = new AbortController();
  dialog.onclose = () => dialog.open || asking.abort();
  steps = [];
  byId("review-body").hidden = true;
  byId("review-progress").removeAttribute("value");
  for (const id of ["step-back", "step-on"]) setEnabled(byId(id), false);
  const found = [];
  byId("review-again").onclick = () => {
    byId("step-on").focus();
    search(save, found, asking.signal);
  };
  search(save, found, asking.signal);
  dialog.showModal();
}

/** Asks for the steps that are not yet among those `found`, a part at a time. */
async function search(save, found, signal) {
  showState("Searching each of your decisions…", "review-progress");
  let part;
  try {
    do {
      part = await ask("review", { save, first: found.length }, signal);
      found.push(...part.steps);
      Object.assign(byId("review-progress"), { max: part.total, value: found.length });
      showState(`Searched ${found.length} of your ${part.total} decisions…`, "review-progress");
    } while (found.length < part.total);
  } catch (error) {
    if (!signal.aborted) showState(`That did not work: ${error.message}.`, "review-again");
    return;
  }
  steps = found;
  showReview(part);
}

/** `extra` is the id of what goes with these words: the progress bar, the button to try again, or nothing. */
function showState(words, extra) {
  byId("review-summary").textContent = words;
  for (const id of ["review-progress", "review-again"]) byId(id).hidden = id !== extra;
}

function showReview({ curve_title, last_chance }) {
  const losses = steps.map(({ grade, loss }) => (grade ? loss : 0));
  const costliest = losses.indexOf(Math.max(...losses));
  showState(summary(costliest + 1));
  if (!steps.length) return;
  chances = [...steps.map((step) => step.win_chance), last_chance];
  byId("review-body").hidden = false;
  byId("curve-title").textContent = curve_title;
  byId("curve").setAttribute("aria-label", chances.map(percent).join(", "));
  byId("legend").replaceChildren(...legend(grades(), last_chance));
  showStep(costliest);
}

function summary(costliest) {
  if (!steps.length) return "You had no choice to make in this hand.";
  const [made, graded] = [`You made ${counted(steps.length, "decision")}`, grades().filter(Boolean).length];
  if (graded === 0) return `${made}, and the search found no clearly better move.`;
  if (graded === 1) return `${made}. Number ${costliest} could have been better.`;
  return `${made}. ${graded} could have been better; the costliest was number ${costliest}.`;
}

function showStep(wanted) {
  if (!steps.length) return;
  place = Math.max(0, Math.min(wanted, steps.length - 1));
  const step = steps[place];
  byId("curve").replaceChildren(curve(chances, grades(), place));
  byId("step-title").textContent = `Decision ${place + 1} of ${steps.length} · ${percent(step.win_chance)} to win`;
  byId("step-top").replaceChildren(cardFace(step.top), unseen(`Top card: ${cardName(step.top)}.`));
  byId("step-situation").textContent = step.situation;
  byId("step-cards").replaceChildren(...heldCards(step));
  Object.assign(byId("step-verdict"), { textContent: step.verdict, className: step.grade ?? "" });
  setEnabled(byId("step-back"), place > 0);
  setEnabled(byId("step-on"), place < steps.length - 1);
}

function heldCards({ cards, played, better }) {
  return inOrder(cards).map((card, place, all) => {
    const mark = (all.indexOf(card) === place && { [played]: "played", [better]: "better" }[card]) || "";
    return make("li", mark, cardFace(card), unseen(`${cardName(card)} `), make("small", "", mark));
  });
}

byId("step-back").onclick = () => showStep(place - 1);
byId("step-on").onclick = () => showStep(place + 1);

byId("curve").onclick = ({ x }) => {
  const { left, width } = byId("curve").getBoundingClientRect();
  showStep(placeAt((x - left) / width, chances.length));
};

dialog.addEventListener("keydown", (event) => {
  const wanted = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: Infinity }[event.key];
  if (wanted === undefined || event.altKey) return;
  event.preventDefault();
  showStep(wanted);
});
