// What the page shows. Change it with `set`, and the page follows.

import { renderer } from "../lib/dom.js";
import { keep, recall } from "../lib/kept.js";

export const state = {
  /** @type {Board | null} */
  board: null,
  /** @type {Language | ""} */
  language: recall("language", ""),
  theme: recall("theme", ""),
  size: recall("size", 1),
  author: recall("author", ""),
  withScript: recall("withScript", true),
  /** The take in view, when it is not the one on the card. @type {number | null} */
  take: null,
  comparing: false,
  panel: "",
  /** Where the comment that is being written points. @type {[number, number] | null} */
  pin: null,
  /** @type {{ cards: Card[], at: number, elapsed: number, running: boolean } | null} */
  animatic: null,
  /** @type {(() => View) | null} */
  dialog: null,
};

/** The entry point fills it in. */
export const host = /** @type {Host} */ ({});

const PREFERENCES = new Set(["language", "theme", "size", "author", "withScript"]);
let paint = () => {};
let isDue = false;

/** @param {Partial<typeof state>} changes */
export function set(changes) {
  Object.assign(state, changes);
  for (const [name, value] of Object.entries(changes)) if (PREFERENCES.has(name)) keep(name, value);
  redraw();
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    paint();
  });
}

/** @param {() => Child} describe */
export function show(describe) {
  const render = renderer(/** @type {Element} */ (document.getElementById("root")));
  paint = () => render(describe());
  paint();
}

/** For the parts of the page that are shown only when there is one. */
export function board() {
  return /** @type {Board} */ (state.board);
}

/** @param {BoardUpdate} update Whole, or what has changed since the board in hand. */
export function applyUpdate(update) {
  const was = state.board?.version.split("-")[0] === update.version.split("-")[0] ? state.board : null;
  const scenes = merged(was?.scenes, update.scenes);
  const cards = merged(was?.cards, update.cards);
  const stills = found(scenes, update.head.scenes).flatMap((scene) => found(cards, scene.cards));
  const [scripts, cast] = [merged(was?.scripts, update.scripts), merged(was?.cast, update.cast)];
  set({ board: { version: update.version, head: update.head, scenes, scripts, cast, cards, stills } });
}

/** @template {{ id: string }} T @param {Map<string, T> | undefined} old @param {T[]} changed @returns {Map<string, T>} */
function merged(old, changed) {
  if (old && !changed.length) return old;
  const entries = new Map(old);
  for (const each of changed) entries.set(each.id, each);
  return entries;
}

/** @template T @param {Map<string, T>} entries @param {string[]} ids @returns {T[]} */
export function found(entries, ids) {
  return ids.flatMap((id) => entries.get(id) ?? []);
}

/** @param {string} [kind] */
export function castEntries(kind) {
  return found(board().cast, board().head.cast).filter((each) => !kind || each.entity.kind === kind);
}

/** @param {string} id */
export function nameOf(id) {
  return board().cast.get(id)?.entity.name ?? id;
}
