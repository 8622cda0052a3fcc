// The rule sheet of the game on the table, with what differs from the standard game marked.

import { byId, make, unseen } from "./dom.js";

export function showRuleSheet({ sheet, game, rules }) {
  const { title, standard_title, sections } = sheet;
  const { added, dropped } = sheet.differences;
  const line = (sentence) =>
    make("li", "", added.includes(sentence) ? make("mark", "", unseen("House rule: "), sentence) : sentence);
  const list = (sentences) => make("ul", "", ...sentences.map(line));
  const key = make("p", "", make("mark", "", "Marked lines"), ` differ from standard ${standard_title}.`);
  const absent = make("details", "", make("summary", "", "Standard rules that do not apply here"), list(dropped));

  byId("rules-title").textContent = `How to play ${title}`;
  byId("sheet").replaceChildren(
    ...(added.length ? [key] : []),
    ...sections.flatMap(([heading, sentences]) => [make("h3", "", heading), list(sentences)]),
    ...(dropped.length ? [absent] : []),
  );
  for (const tips of byId("rules").querySelectorAll("[data-game]"))
    tips.hidden = rules !== null || tips.dataset.game !== game;
}
