export type GameName = "crazy_eights" | "black_jack";

/** Ranks, like `"Q"`, and single cards, like `"QS"`. */
export type Cards = readonly (string | number)[] | string | null;

/** Changes to a game's rules. Each key replaces the game's value whole. */
export interface RuleChanges {
  /** 52, or 32: sevens to aces. */
  pack?: number;
  /** 0 to 2. */
  jokers?: number;
  /** Cards each; null is 7 for two players and 5 for more. */
  deal?: number | null;
  /** The most cards drawn one at a time in a turn; null is no limit. */
  draw_limit?: number | null;
  /** Whether a player who could lay a card may draw or pass instead. */
  draw_by_choice?: boolean;
  /** Whether the turn goes on after a draw. */
  lay_after_draw?: boolean;
  /** `reshuffle`, `pass` or `end`. */
  empty_stock?: string;
  /** Whether more cards of the same rank may follow. */
  sets?: boolean;
  /** Whether a `pick_up` card answers a debt. */
  stacking?: boolean;
  /** They open on anything but a debt. */
  wild?: Cards;
  /** After them, the player names the suit. */
  names_suit?: Cards;
  /** They answer a debt and clear it. */
  cancels?: Cards;
  /** They make the next player miss a go. */
  skip?: Cards;
  /** They reverse the order of play. */
  reverse?: Cards;
  /** Ranks that are covered in the same turn, or cost one card. */
  cover?: Cards;
  /** Ranks and cards, each with what it adds to the debt. */
  pick_up?: Readonly<Record<string, number>> | string | null;
}

/** Changes, or the name of a preset, such as `mau_mau`. */
export type HouseRules = RuleChanges | string;

/** Something that every seat saw. */
export interface HistoryEvent {
  seat: number;
  /** A move's name, or `penalty`. */
  move: string;
  /** The cards received by a `draw` or a `penalty`. */
  took?: number | null;
}

/** The rules already tell these, so they are passed over. */
export interface ImpliedEvent {
  seat?: number | null;
  move: "skip" | "reshuffle";
  took?: number | null;
}

/** All that one seat may know. The keys after `legal` make an opponent stronger, and may be left out. */
export interface View {
  game: GameName;
  /** Whose view this is, counted from 0. */
  seat: number;
  /** Its cards, spelled like `7H`, `10h` or `7♥`. */
  hand: readonly string[];
  /** By seat. */
  hand_sizes: readonly number[];
  /** The top card of the pile. */
  top: string;
  /** The suit in force: `C`, `D`, `H` or `S`. */
  suit: string;
  /** The moves to choose from: cards, `suit:H`, `draw`, `pass` and so on. */
  legal: readonly string[];

  /** The seat to move. */
  turn?: number | null;
  /** Under the top card. */
  discards?: readonly string[] | null;
  /** How many cards the stock holds. */
  stock?: number | null;
  /** Match points, by seat. */
  scores?: readonly number[] | null;
  /** The points that win the match; null in a single hand. */
  target?: number | null;
  /** The pending pick-up. */
  debt?: number | null;
  /** 1 is rising seat order. */
  direction?: 1 | -1 | null;
  calls?: "auto" | "manual" | null;
  /** The card that began the pile. */
  starter?: string | null;
  /** This hand, oldest first. */
  history?: readonly (HistoryEvent | ImpliedEvent)[] | null;

  /** Without it, the game's own rules are meant. The keys below count only beside it. */
  house_rules?: HouseRules | null;
  /** Of the turn in progress. */
  phase?: "open" | "go_on" | "call" | null;
  /** The cards drawn one at a time in this turn. */
  drawn?: number | null;
  /** The players who will miss a go after this turn. */
  skips?: number | null;
  /** The idle passes in a row so far. */
  passes?: number | null;
}

export interface MemoryOptions {
  /** The card that began the pile. */
  starter: string;
  /** 2, the default, to 6. */
  players?: number;
  rules?: HouseRules | null;
  calls?: "auto" | "manual";
  /** In a match: the points so far, by seat, */
  scores?: readonly number[] | null;
  /** and the points that win it. */
  target?: number | null;
}

/** What everyone has seen of one hand. It holds no hidden card, so one serves every seat. */
export class Memory {
  /** Begin just after the deal. */
  constructor(game: GameName, options: MemoryOptions);
  /**
   * Note a move, or a `penalty`. Give the cards that it `took` only where the rules say otherwise.
   * A wrong event throws a `RangeError`, and changes nothing.
   */
  see(seat: number | null, move: string, took?: number | null): void;
  /** The view of `seat`, with every key. `legal` is empty if it is not to move. */
  view(seat: number, hand: readonly string[], legal: readonly string[]): View;
}

/** An opponent's move, and what it thinks of the position. */
export interface Advice {
  move: string;
  /** By legal move: the policy at the opponent's temperature or, when that is 0, at temperature 1. */
  probabilities: Record<string, number>;
  /** Null if the file has no `value` output. */
  win_chance: number | null;
}

/** It keeps no memory of the game. A wrong view is rejected with a `RangeError` that names the field. */
export interface Opponent {
  /** One of the view's legal moves, spelled as the view spells it. */
  act(view: View): Promise<string>;
  /** What `act` would play, with each legal move's probability and the chance of winning. */
  advise(view: View): Promise<Advice>;
}

/** An exported `.onnx` file: its URL, its bytes or, in Node, its path. */
export type OpponentSource = string | URL | Uint8Array | ArrayBuffer;

export interface LoadOptions {
  /** `hard`, the default, plays the best move. The others forget cards and take obvious moves, as people do. */
  level?: keyof typeof LEVELS;
  /** Instead of a level: from 0, the best move, to 100, the loosest. See `LEVELS`. */
  temperature?: number;
  /** Reproduces the opponent's choices. */
  seed?: number;
}

/** The levels, each with a temperature at which the champion is about as strong. */
export const LEVELS: Readonly<{ easy: number; medium: number; hard: number }>;

/**
 * The shipped champion, which plays both games under any house rules, or an exported opponent.
 * The champion fetches a model when a view first needs it. After a failed fetch, ask again.
 */
export function load(source?: "champion" | OpponentSource, options?: LoadOptions): Promise<Opponent>;

/** A view as the numbers that a network reads: 330, or 830 with `house_rules`. */
export function observe(view: View): Float32Array;
