// What the browser keeps: the sealed game, and the person's options. Each carries a version.

const GAME = "eights.game";
const OPTIONS = "eights.options";
const OPTIONS_VERSION = 2;

let unstoredOptions = null; // Those that the browser would not take.

export const savedGame = () => read(GAME);

/** Returns whether the browser took it. */
export const keepGame = (save) => write(GAME, save);

export function onGameSavedElsewhere(listener) {
  addEventListener("storage", ({ key, newValue }) => key === GAME && newValue !== null && listener());
}

export function savedOptions() {
  try {
    return unstoredOptions ?? upgraded(JSON.parse(read(OPTIONS)));
  } catch {
    return {};
  }
}

/** Changes these alone, so that what another tab has chosen stays. */
export function keepOptions(changes) {
  const options = { ...savedOptions(), ...changes, version: OPTIONS_VERSION };
  unstoredOptions = write(OPTIONS, JSON.stringify(options)) ? null : options;
}

/** Version 1 had one opponent for both games. */
function upgraded({ opponent, ...options }) {
  if (options.version === 1) options.opponents = { crazy_eights: opponent, black_jack: opponent };
  return options;
}

// Storage that is switched off or full throws; the game then goes on in this tab alone.
function read(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function write(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
