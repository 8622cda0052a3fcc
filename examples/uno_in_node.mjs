// An UNO app with its own engine and card names. The champion has seat 0, and two simple players the others.
// Copy this into a project that has installed the package.

import { load, Memory } from "eights";

// Your game, which knows nothing of Eights. It announces all that happens to `listener`.

const COLOURS = ["red", "yellow", "green", "blue"];
const FACES = [..."123456789", "skip", "reverse", "draw_two"];
const isWild = (card) => card.startsWith("wild");
const colourOf = (card) => card.split("_")[0];
const faceOf = (card) => card.slice(card.indexOf("_") + 1);
const anyOf = (items) => items[Math.floor(Math.random() * items.length)];
const remove = (cards, card) => cards.splice(cards.indexOf(card), 1)[0];

class Uno {
  stock = COLOURS.flatMap((colour) => [
    ...["0", ...FACES, ...FACES].map((face) => `${colour}_${face}`),
    ...["wild", "wild_draw_four"],
  ]);
  pile = [remove(this.stock, anyOf(this.stock.filter((card) => /\d/.test(card))))];
  colour = colourOf(this.pile[0]);
  hands = [0, 1, 2].map(() => Array.from({ length: 7 }, () => remove(this.stock, anyOf(this.stock))));
  step = 1;

  /** Gives the winner. A player is asked to `choose` among its options. */
  async play(players, listener) {
    this.listener = listener;
    for (let seat = 0; ; seat = this.after(seat)) {
      const ask = async (options) => {
        const choice = await players[seat].choose(options, this.hands[seat]);
        if (choice !== "draw") listener(seat, choice);
        return choice;
      };
      let move = await ask([...this.hands[seat].filter((card) => this.fits(card, seat)), "draw"]);
      if (move === "draw")
        move = await ask([...this.deal(seat, 1).filter((card) => this.fits(card, seat)), "pass"]);
      if (move === "pass") continue;

      this.pile.unshift(remove(this.hands[seat], move));
      if (this.hands[seat].length === 0) return seat;
      this.colour = isWild(move) ? await ask(COLOURS) : colourOf(move);
      if (faceOf(move) === "reverse") this.step *= -1;
      if (/skip|draw/.test(move)) seat = this.after(seat);
      if (/draw/.test(move)) this.deal(seat, isWild(move) ? 4 : 2);
    }
  }

  after(seat) {
    return (seat + this.step + this.hands.length) % this.hands.length;
  }

  fits(card, seat) {
    if (card === "wild_draw_four") return this.hands[seat].every((held) => colourOf(held) !== this.colour);
    return isWild(card) || colourOf(card) === this.colour || faceOf(card) === faceOf(this.pile[0]);
  }

  deal(seat, count) {
    if (this.stock.length < count) this.stock.push(...this.pile.splice(1));
    const length = Math.min(count, this.stock.length);
    const cards = Array.from({ length }, () => remove(this.stock, anyOf(this.stock)));
    this.hands[seat].push(...cards);
    this.listener(seat, "draw", cards.length);
    return cards;
  }
}

const simplePlayer = {
  choose(options) {
    const ways = options.filter((option) => option !== "draw" && option !== "pass");
    return anyOf(ways.length ? ways : options);
  },
};

// The glue.

const champion = await load("champion");
const HANDS = Number(process.argv[2] ?? 100);
let wins = 0;

for (let hand = 0; hand < HANDS; hand++) {
  const game = new Uno();
  const memory = new Memory("uno", { players: 3, starter: game.pile[0] });
  const computer = { choose: (options, cards) => champion.act(memory.view(0, cards, options)) };
  const winner = await game.play([computer, simplePlayer, simplePlayer], (...event) => memory.see(...event));
  if (winner === 0) wins += 1;
}
console.log(`The champion wins ${wins} of ${HANDS} hands against two others.`);
