export type GameName = "crazy_eights" | "black_jack";

/** Something that every seat saw. */
export interface HistoryEvent {
  seat: number;
  /** A move's name, or `penalty`. */
  move: string;
  /** The cards received by a `draw` or a `penalty`. */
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
  history?: readonly HistoryEvent[] | null;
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
  /** From 0, the default, which plays the best move, to 100. See `LEVELS`. */
  temperature?: number;
  /** Reproduces the opponent's choices. */
  seed?: number;
}

/** The champion's temperature at each level. */
export const LEVELS: Readonly<{ easy: number; medium: number; hard: number }>;

/** The shipped champion, which plays both games, or an exported opponent. */
export function load(source?: "champion" | OpponentSource, options?: LoadOptions): Promise<Opponent>;

/** A view as the 330 numbers that a network reads. */
export function observe(view: View): Float32Array;
