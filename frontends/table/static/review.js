// The review of a hand that has ended: a curve of the person's chance, and their decisions one by one.

import { cardFace, drawing } from "./art.js";
import { cardName, inOrder } from "./cards.js";
import { byId, make, setEnabled, unseen } from "./dom.js";
import { ask } from "./server.js";

const PLOT = { left: 38, right: 312, top: 8, bottom: 92 }; // In a drawing of 320 × 100.

const dialog = byId("review");
let steps = [];
let chances = []; // One for each step, and one more if the game is over.
let place = 0;

const percent = (chance) => `${Math.round(100 * chance)}%`;
const xOf = (index) => PLOT.left + ((PLOT.right - PLOT.left) * (index + 0.5)) / chances.length;
const yOf = (chance) => PLOT.bottom + (PLOT.top - PLOT.bottom) * chance;

export async function openReview(save) {
  const asking = new AbortController();
  dialog.onclose = () => dialog.open || asking.abort();
  setUp({ summary: "Searching each of your decisions…", steps: [] });
  dialog.showModal();
  try {
    setUp(await ask("review", { save }, asking.signal));
  } catch (error) {
    if (!asking.signal.aborted) setUp({ summary: `That did not work: ${error.message}.`, steps: [] });
  }
}

function setUp(review) {
  steps = review.steps;
  byId("review-summary").textContent = review.summary;
  for (const id of ["review-body", "step-back", "step-on"]) byId(id).hidden = !steps.length;
  if (!steps.length) return;
  chances = [...steps.map((step) => step.win_chance), review.last_chance].filter((chance) => chance !== null);
  byId("curve-title").textContent = review.curve_title;
  byId("curve").setAttribute("aria-label", chances.map(percent).join(", "));
  showStep(0);
  byId("step-on").focus();
}

function showStep(wanted) {
  place = Math.max(0, Math.min(wanted, steps.length - 1));
  const step = steps[place];
  byId("curve").replaceChildren(curve());
  byId("step-title").textContent = `Decision ${place + 1} of ${steps.length} · ${percent(step.win_chance)} to win`;
  byId("step-top").replaceChildren(cardFace(step.top), unseen(`Top card: ${cardName(step.top)}.`));
  byId("step-situation").textContent = step.situation;
  byId("step-cards").replaceChildren(...inOrder(step.cards).map((card) => heldCard(card, step)));
  Object.assign(byId("step-verdict"), { textContent: step.verdict, className: step.grade ? "graded" : "" });
  setEnabled(byId("step-back"), place > 0);
  setEnabled(byId("step-on"), place < steps.length - 1);
}

function heldCard(card, { played, better }) {
  const mark = card === played ? "played" : card === better ? "better" : "";
  return make("li", mark, cardFace(card), unseen(`${cardName(card)} `), make("small", "", mark));
}

function curve() {
  const grid = [0, 0.5, 1].map(
    (chance) => `<path class="grid" d="M${PLOT.left} ${yOf(chance)}H${PLOT.right}"/>
      <text x="${PLOT.left - 4}" y="${yOf(chance) + 4}">${percent(chance)}</text>`,
  );
  const points = chances.map((chance, index) => `${xOf(index)} ${yOf(chance)}`);
  // A graded decision differs in shape as well as in colour.
  const marks = steps.map(({ grade }, index) => {
    const at = `transform="translate(${points[index]})"`;
    return grade ? `<path class="graded" d="M-6-5H6L0 6Z" ${at}/>` : `<circle r="2.5" ${at}/>`;
  });
  const here = `<path class="here" d="M${xOf(place)} 0V100"/>`;
  return drawing("0 0 320 100", `${grid.join("")}${here}<polyline points="${points}"/>${marks.join("")}`);
}

byId("step-back").onclick = () => showStep(place - 1);
byId("step-on").onclick = () => showStep(place + 1);

byId("curve").onclick = ({ x }) => {
  const { left, width } = byId("curve").getBoundingClientRect();
  const share = ((320 * (x - left)) / width - PLOT.left) / (PLOT.right - PLOT.left);
  showStep(Math.floor(share * chances.length));
};

dialog.addEventListener("keydown", (event) => {
  const wanted = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: Infinity }[event.key];
  if (wanted === undefined || event.altKey || !steps.length) return;
  event.preventDefault();
  showStep(wanted);
});
