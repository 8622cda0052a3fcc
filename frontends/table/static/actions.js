// The buttons below the hand, for every move that is neither a card nor a draw.

import { suitSymbol } from "./art.js";
import { SUIT_WORDS } from "./cards.js";
import { byId, make, setEnabled } from "./dom.js";

export function showActions({ legal, calls, result }, table) {
  const offered = [...legal, ...calls];
  const button = (move, ...content) => {
    const element = make("button", "", ...content);
    element.dataset.move = move;
    setEnabled(element, offered.includes(move));
    element.tabIndex = offered.includes(move) ? 0 : -1;
    return element;
  };

  const suitMoves = legal.filter((move) => move.startsWith("suit:"));
  const buttons = [];
  if (result) {
    buttons.push(Object.assign(make("button", "", "See the result"), { id: "open-result" }));
  } else if (suitMoves.length) {
    for (const move of suitMoves) buttons.push(button(move, suitSymbol(move.at(-1)), SUIT_WORDS[move.at(-1)]));
  } else if (legal.includes("pass")) {
    buttons.push(button("pass", "Pass"));
  } else if (table.calls === "manual") {
    const ending = offered.includes("call:none") ? "call:none" : "end";
    buttons.push(button("call:last_card", "Last card"), button("call:cards", "Cards"), button(ending, "End turn"));
  } else if (legal.includes("end")) {
    buttons.push(button("end", "End turn"));
  }
  byId("actions").replaceChildren(...buttons);
}
