// The champion as a child process. This is Node, but any language that can start a program will do.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const bot = spawn("eights", ["bot", "champion"], { stdio: ["pipe", "pipe", "inherit"] });
const answers = createInterface({ input: bot.stdout })[Symbol.asyncIterator]();

async function moveFor(view) {
  bot.stdin.write(JSON.stringify(view) + "\n");
  const answer = JSON.parse((await answers.next()).value);
  if (answer.error) throw new Error(answer.error);
  return answer.move;
}

// A turn with an eight is two moves: the card, and then the suit.
const table = { game: "crazy_eights", seat: 1, suit: "♦" };
const card = await moveFor({
  ...table,
  hand: ["8♠", "3♣", "9♣"],
  hand_sizes: [2, 3],
  top: "10♦",
  legal: ["8♠"],
});
const suits = ["suit:♣", "suit:♦", "suit:♥", "suit:♠"];
const suit = await moveFor({
  ...table,
  hand: ["3♣", "9♣"],
  hand_sizes: [2, 2],
  top: card,
  suit: "♠",
  legal: suits,
});
console.log("The champion lays", card, "and plays", suit);
bot.stdin.end();
