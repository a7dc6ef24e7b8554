// A page's state lives after the # of its address, so that a link reproduces it.

const PAUSE_MILLISECONDS = 120; // Browsers limit how often the address may change.

/**
 * The state in the address. Each value takes the type of its default, and falls back to it: also where `choices` has
 * a menu for it that does not offer it.
 */
export function readState(defaults, choices = {}) {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.entries(defaults).map(([key, usual]) => {
    const text = given.get(key);
    if (text === null || (key in choices && !Object.hasOwn(choices[key], text))) return [key, usual];
    if (typeof usual === "boolean") return [key, text === "true"];
    if (typeof usual === "number") return [key, Number.isFinite(Number(text)) ? Number(text) : usual];
    return [key, text];
  });
  return Object.fromEntries(entries);
}

let waiting = null;
let latest = null;

/** Put the whole state in the address, so that the link outlives any change of the defaults. */
export function writeState(state) {
  latest = state;
  if (waiting) return;
  const text = new URLSearchParams(latest).toString().replaceAll("%2F", "/").replaceAll("%2C", ",");
  history.replaceState(null, "", `#${text}`);
  latest = null;
  waiting = setTimeout(() => {
    waiting = null;
    if (latest) writeState(latest);
  }, PAUSE_MILLISECONDS);
}
