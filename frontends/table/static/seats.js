// The players: each one's name, cards, score and call.

import { cardBack } from "./art.js";
import { byId, counted, make, unseen } from "./dom.js";

export const PERSON = 0;

const MOST_BACKS = 9;

export function showSeats(scene) {
  const [person, ...rivals] = scene.seats.map((_, seat) => plate(scene, seat));
  byId("you").replaceChildren(person);
  byId("rivals").replaceChildren(
    ...rivals.map((rival, index) => {
      const place = make("li", "rival", fan(scene.seats[index + 1].held), rival);
      place.style.setProperty(
        "--off-centre",
        (index - (rivals.length - 1) / 2) / Math.max(1, rivals.length / 2),
      );
      return place;
    }),
  );
}

/** The backs of a computer player's cards. */
export const backsAt = (seat) => [...byId("rivals").children[seat - 1].querySelectorAll(".card")];

function plate({ seats, turn, target }, seat) {
  const { name, held, score, call } = seats[seat];
  const element = make(
    "div",
    `plate seat-${seat}`,
    make("b", "name", name),
    make("span", "held", counted(held, "card")),
    target !== null && make("span", "score", make("b", "", score), ` / ${target}`, unseen(" points")),
    call !== null && make("span", "call", `${call}!`),
    seat === turn && unseen("to move"),
  );
  element.classList.toggle("to-move", seat === turn);
  return element;
}

function fan(held) {
  const shown = Math.min(held, MOST_BACKS);
  const backs = Array.from({ length: shown }, (_, index) => {
    const back = cardBack();
    back.style.setProperty("--place", index - (shown - 1) / 2);
    return back;
  });
  return make("div", "fan", ...backs);
}
