// What has happened in this hand: as a list, as the latest line, and aloud.

import { byId, make } from "./dom.js";
import { PERSON } from "./seats.js";

const MOST_ANNOUNCEMENTS = 20;

export function clearLog() {
  byId("log").replaceChildren();
  byId("latest").textContent = "";
}

export function addToLog(events) {
  if (!events.length) return;
  const log = byId("log");
  log.append(...events.map(({ seat, text }) => make("li", seat === null ? "" : `seat-${seat}`, text)));
  // What has cost the person something has a note of its own.
  const { seat, is_setback, text } = events.at(-1);
  byId("latest").textContent = is_setback && seat === PERSON ? "" : text;
  scrollToEnd();
}

/** Has a screen reader say `text` once it has finished what came before. */
export function announce(text) {
  const announcer = byId("announcer");
  announcer.append(make("p", "", text));
  if (announcer.childElementCount > MOST_ANNOUNCEMENTS) announcer.firstChild.remove();
}

function scrollToEnd() {
  byId("log").scrollTop = byId("log").scrollHeight;
}

/** Where there is no room for it beside the table, the log is lent to a dialog. */
export function openLog() {
  byId("log-dialog").querySelector("form").before(byId("log"));
  byId("log-dialog").showModal();
  scrollToEnd();
}

byId("log-dialog").addEventListener("close", () => byId("log-panel").append(byId("log")));
