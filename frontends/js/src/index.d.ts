/** Crazy Eights, British Black Jack or UNO. */
export type GameName = "crazy_eights" | "black_jack" | "uno";

/** Ranks, like `"Q"` or `"skip"`, and single cards, like `"QS"` or `"W4"`. */
export type Cards = readonly (string | number)[] | string | null;

/** Ranks and single cards, each with a number. A single card overrides its rank. */
export type Amounts = Readonly<Record<string, number>> | string | null;

/** Changes to a game's rules. Each key replaces the game's value whole, but for `points`. */
export interface RuleChanges {
  /** A form of Crazy Eights, such as `mau_mau`, which the other keys then change. */
  preset?: string;
  /** 52, 36 (sixes to aces), 32 (sevens to aces), or a list of at least six cards. Jokers come on top of these. */
  pack?: number | Cards;
  /** How many Jokers are added to the pack: 0 to 2. */
  jokers?: number;
  /** 1 or 2. With 2, every card and Joker is there twice. UNO refuses this key, `pack` and `jokers`. */
  packs?: number;
  /** How many cards each player is dealt. Null is 7 for two players and 5 for more. */
  deal?: number | null;
  /** The most cards drawn one at a time in a turn; null is no limit. */
  draw_limit?: number | null;
  /** Whether a player who could lay a card may draw or pass instead. */
  draw_by_choice?: boolean;
  /** Whether the turn goes on after a draw. */
  lay_after_draw?: boolean;
  /** What happens when the stock runs out: `reshuffle` the pile, `pass` instead of drawing, or `end` the hand. */
  empty_stock?: string;
  /** Whether more cards of the same rank may follow. */
  sets?: boolean;
  /** Whether a `pick_up` card may be laid on a pending pick-up, to add to it and pass it on: any, none, one of the `same_rank` or a `matching` one. */
  stacking?: boolean | string;
  /** Cards that may be laid on anything, unless a pick-up is pending. */
  wild?: Cards;
  /** Cards after which the player names the suit. */
  names_suit?: Cards;
  /** Cards that answer a pending pick-up and clear it. */
  cancels?: Cards;
  /** Cards that make the next player miss a go. */
  skip?: Cards;
  /** Cards that reverse the order of play. */
  reverse?: Cards;
  /** Ranks that are covered in the same turn, or cost one card. */
  cover?: Cards;
  /** Ranks and cards, each with how many cards it makes the next player pick up. */
  pick_up?: Amounts;
  /** Whether the starter's `pick_up`, `skip` and `reverse` act. */
  starter_acts?: boolean;
  /** Whether a player who has taken a pick-up then has their turn. */
  turn_after_pick_up?: boolean;
  /** Whether a wild card may open a turn on a wild card. */
  wild_on_wild?: boolean;
  /** Whether only the card just drawn may be laid after a draw. */
  only_drawn?: boolean;
  /** Cards that cannot be laid while they are the player's only card. `"X"` means the Jokers. */
  cannot_finish?: Cards;
  /** Cards that open a turn only if the player holds no card of the suit in force. */
  last_resort?: Cards;
  /** Whether a `reverse` card also skips, when two play. */
  reverse_skips?: boolean;
  /** What cards count, from 0 to 100. Those that it does not name keep their points. */
  points?: Amounts;
  /** The points that win a match. Null is 50 for each seat. */
  target?: number | null;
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

/** A missed go or a reshuffle. These follow from the rules, so they are accepted and ignored. */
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
  /** Its cards, with every copy, spelled like `7H`, `10h` or `7♥`; in UNO, like `7R`, `red 7` or `wild`. */
  hand: readonly string[];
  /** How many cards each seat holds, this one included. A rival with none has gone out or left. */
  hand_sizes: readonly number[];
  /** The top card of the pile. */
  top: string;
  /** The suit in force: `C`, `D`, `H` or `S`; in UNO, `R`, `Y`, `G` or `B`. */
  suit: string;
  /** The moves to choose from: cards, `suit:H`, `draw`, `pass` and so on. One may be repeated. */
  legal: readonly string[];

  /** The seat to move. */
  turn?: number | null;
  /** The cards under the top card. */
  discards?: readonly string[] | null;
  /** How many cards the stock holds. */
  stock?: number | null;
  /** Match points, by seat. */
  scores?: readonly number[] | null;
  /** The points that win the match; null in a single hand. */
  target?: number | null;
  /** How many cards are waiting to be picked up. */
  debt?: number | null;
  /** 1 if play goes up the seat numbers, and -1 if down. */
  direction?: 1 | -1 | null;
  /** `manual` if players make Black Jack's calls themselves. */
  calls?: "auto" | "manual" | null;
  /** The card that began the pile. */
  starter?: string | null;
  /** This hand's events, oldest first. */
  history?: readonly (HistoryEvent | ImpliedEvent)[] | null;

  /** Without it, the game's own rules are meant. The keys below count only beside it, in UNO, or with over six seats. */
  house_rules?: HouseRules | null;
  /** Whether the seat is opening its turn, going on after a card, or making its call. */
  phase?: "open" | "go_on" | "call" | null;
  /** The cards drawn one at a time in this turn. */
  drawn?: number | null;
  /** How many players will miss a go after this turn. */
  skips?: number | null;
  /** How many turns in a row were only a pass, with nothing drawn and no pick-up pending. */
  passes?: number | null;
}

/** The table at which a hand is played. An unknown option is refused. */
export interface MemoryOptions {
  /** The card that began the pile. */
  starter: string;
  /** From 2, the default, to 10. */
  players?: number;
  /** Without them, the game's own rules are meant. */
  rules?: HouseRules | null;
  /** `manual` if players make Black Jack's calls themselves. The default is `auto`. */
  calls?: "auto" | "manual" | null;
  /** In a match, the points so far, by seat. */
  scores?: readonly number[] | null;
  /** In a match, the points that win it. */
  target?: number | null;
}

/** A `Memory` as JSON data. Python's `Memory.from_dict` reads it too. */
export interface SavedMemory extends Required<MemoryOptions> {
  format: "eights-memory";
  version: 2;
  game: GameName;
  /** The moves, penalties and corrections that it was told, oldest first. */
  events: readonly (HistoryEvent | { move: "correct"; hand_sizes: readonly number[]; debt: number })[];
}

/** What everyone has seen of one hand. It holds no hidden card, so one serves every seat. */
export class Memory {
  /** Make one just after each deal. */
  constructor(game: GameName, options: MemoryOptions);
  /**
   * Notes that `seat` made a move, or took a `penalty`. Give the number of cards that it `took` only where the
   * rules say otherwise. A wrong event throws a `RangeError`, and changes nothing.
   */
  see(seat: number | null, move: string, took?: number | null): void;
  /**
   * Takes these figures, after something that Eights has no move for: swapped hands, a challenge, or a seat that
   * has left, whose size is 0. The history begins again, while the pile, the stock and the direction carry on.
   */
  correct(handSizes: readonly number[], debt?: number): void;
  /** Gives the whole view of `seat`, from its cards and its legal moves. `legal` is empty if it is not to move. */
  view(seat: number, hand: readonly string[], legal: readonly string[]): View;
  /** Gives this memory as JSON data. `JSON.stringify` calls it, so a memory is saved with the rest of a game. */
  toJSON(): SavedMemory;
  /**
   * Gives the memory that `toJSON` or Python's `to_dict` saved, from its data or its JSON text.
   * Damaged data throws a `RangeError` that names the field at fault.
   */
  static fromJSON(data: unknown): Memory;
}

/** An opponent's move, and what it thinks of the position. */
export interface Advice {
  move: string;
  /** Each legal move's chance at the opponent's temperature, or at temperature 1 if that is 0. */
  probabilities: Record<string, number>;
  /** From 0 to 1, and exactly 1 if the move wins a single hand at once. Null if the file has no `value` output. */
  win_chance: number | null;
}

/** A trained player. It keeps nothing between calls. A wrong view is rejected with a `RangeError` that names the field. */
export interface Opponent {
  /** One of the view's legal moves, spelled as the view spells it. */
  act(view: View): Promise<string>;
  /** What `act` would play, with each legal move's probability and the chance of winning. */
  advise(view: View): Promise<Advice>;
  /** Frees its memory in onnxruntime-web, once the calls already made have their answers. Later calls are rejected. */
  dispose(): Promise<void>;
}

/** An exported `.onnx` file: its URL, its bytes or, in Node, its path. */
export type OpponentSource = string | URL | Uint8Array | ArrayBuffer;

/** How an opponent plays. Give a level or a temperature, not both. An unknown option is refused. */
export interface LoadOptions {
  /** `hard`, the default, plays the best move. The others forget cards and take obvious moves, as people do. */
  level?: (typeof LEVELS)[number];
  /** From 0, always the best move, to 100, the loosest play. */
  temperature?: number;
  /** Reproduces the opponent's choices. */
  seed?: number;
  /** Your own import of onnxruntime-web, for a file that needs it. A service worker must give this. */
  runtime?: { InferenceSession: unknown; Tensor: unknown };
}

/** The levels' names, from the weakest. */
export const LEVELS: readonly ["easy", "medium", "hard"];

/**
 * Gives the shipped champion, which plays every game under any house rules, or an exported opponent.
 * The champion fetches a model when a view first needs it. After a failed fetch, ask again.
 */
export function load(source?: "champion" | OpponentSource, options?: LoadOptions): Promise<Opponent>;

/** Gives a view as the numbers that a network reads: 330, 830 or 1,013, by its table's `version` or a later one. */
export function observe(view: View, version?: number): Float32Array;
