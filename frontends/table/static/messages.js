// Two ways to tell the person something: a notice above the table, and a question that waits for an answer.

import { byId, make } from "./dom.js";
import { focusNextMove } from "./focus.js";

/** Stays until it is dismissed. */
export const showWarning = (text) => showNotice("warning", text, { OK: null });

/** Stays until the next attempt at anything. `ways` has each button's action, or null, by its label. */
export const showFailure = (text, ways) => showNotice("failure", text, ways);

export function hideFailure() {
  byId("notices").querySelector(".failure")?.remove();
}

function showNotice(kind, text, ways) {
  const notice = make("div", `notice ${kind}`, make("p", "", text));
  for (const [label, action] of Object.entries(ways)) {
    const button = notice.appendChild(make("button", "", label));
    button.onclick = () => {
      notice.remove();
      action?.();
      focusNextMove();
    };
  }
  byId("notices").append(notice);
}

/** Resolves to whether the person wants a new game. */
export function offerNewGame({ title, text, points = [], refusal }) {
  const dialog = byId("question");
  byId("question-title").textContent = title;
  byId("question-text").textContent = text;
  byId("question-points").replaceChildren(...points.map((point) => make("li", "", point)));
  byId("question-no").textContent = refusal;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
