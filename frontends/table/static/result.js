// The end of a hand: everyone's cards face up, and how they scored.

import { cardFace, suitSymbol } from "./art.js";
import { cardName, inOrder, packOf } from "./cards.js";
import { byId, make, unseen } from "./dom.js";
import { PERSON } from "./seats.js";

export function showResult({ result, seats, target, pile }) {
  const hasPoints = result.counts !== null;
  const headings = ["Player", "Cards left", hasPoints && "Count", target && "Score"].filter(Boolean);
  const rows = seats.map(({ name, score }, seat) => {
    const isWinner = seat === result.winner;
    return make(
      "tr",
      isWinner ? "winner" : "",
      Object.assign(make("th", `seat-${seat}`, name), { scope: "row" }),
      make("td", "", cardsLeft(result.cards_left[seat], hasPoints)),
      hasPoints && make("td", "number", result.counts[seat]),
      target !== null &&
        make("td", "number", make("b", "", score), isWinner && make("small", "", `+${result.points}`)),
    );
  });
  byId("result-table").replaceChildren(
    make("thead", "", make("tr", "", ...headings.map((heading) => make("th", "", heading)))),
    make("tbody", "", ...rows),
  );
  byId("result-title").textContent = result.title;
  const goal = result.ends_game ? "" : ` The match goes to ${target}.`;
  byId("result-text").textContent = result.text + goal;
  byId("confetti").replaceChildren(...(result.ends_game && result.winner === PERSON ? confetti(packOf(pile[0])) : []));
  byId("go-on").textContent = result.ends_game ? "Play again" : "Next hand";
  byId("result").showModal();
}

function cardsLeft(withPoints, hasPoints) {
  const pointsByCard = Object.fromEntries(withPoints);
  const cards = inOrder(withPoints.map(([card]) => card)).map((card) =>
    make(
      "li",
      "",
      cardFace(card),
      unseen(`${cardName(card)} `),
      hasPoints && make("small", "", pointsByCard[card]),
    ),
  );
  return cards.length ? make("ul", "cards-left", ...cards) : "Went out";
}

function confetti({ suits }) {
  return [...Object.keys(suits).join("").repeat(9)].map((suit) => {
    const piece = suitSymbol(suit);
    piece.style.left = `${100 * Math.random()}%`;
    piece.style.animationDelay = `${Math.random()}s`;
    return piece;
  });
}
