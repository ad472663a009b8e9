// The app's own keys. They act on the opened picture, or else on the card that has the focus.

import { board } from "../shared/state.js";
import { focusCard } from "../shared/viewer.js";
import { redo, undo } from "./actions.js";
import { offerToDraw, scopesOf } from "./draw.js";
import { choose, hasTakes, toggleApproval } from "./review.js";
import { duplicate, insertAfter, move, remove, tick } from "./shot-tools.js";

/** @param {(now: Opened, event: KeyboardEvent) => unknown} run @param {(card: Card) => unknown} applies */
function onCard(run, applies) {
  return (/** @type {Opened | null} */ now, /** @type {KeyboardEvent} */ event) => {
    const subject = document.activeElement?.closest("[data-subject]")?.getAttribute("data-subject");
    const card = now?.card ?? board().stills.find((each) => each.subject === subject);
    return card && applies(card) && !event.repeat ? run(now ?? { card }, event) : false;
  };
}

/** @param {Card} card */
const isStill = (card) => card.shot;

/** @param {Opened} now @param {KeyboardEvent} event */
async function shift({ card }, { code }) {
  const { stills } = board();
  const at = stills.indexOf(card);
  await (code === "ArrowLeft" ? move(card, "before", stills[at - 1]) : move(card, "after", stills[at + 1]));
  focusCard(board().cards.get(card.id)?.subject ?? "");
}

/** @type {import("../shared/keys.js").Shortcut[]} */
export const SHORTCUTS = [
  { keys: ["KeyC"], shown: "C", words: "key.choose", run: onCard((now) => choose(now), hasTakes) },
  { keys: ["KeyA"], shown: "A", words: "key.approve", run: onCard(toggleApproval, hasTakes) },
  { keys: ["KeyR"], shown: "R", words: "key.draw", run: onCard(({ card }) => offerToDraw(scopesOf([card])), hasTakes) },
  { keys: ["KeyX"], shown: "X", words: "select", run: onCard(({ card }) => tick(card), isStill) },
  { keys: ["KeyI"], shown: "I", words: "insert_after", run: onCard(({ card }) => insertAfter(card), isStill) },
  { keys: ["KeyD"], shown: "D", words: "duplicate", run: onCard(({ card }) => duplicate(card), isStill) },
  { keys: ["Delete"], shown: "Delete", words: "delete", run: onCard(({ card }) => remove(card), isStill) },
  {
    keys: ["Shift+ArrowLeft", "Shift+ArrowRight"],
    shown: "Shift ← →",
    words: "key.reorder",
    run: onCard(shift, isStill),
  },
  { keys: ["Mod+KeyZ"], shown: "Ctrl/⌘ Z", words: "undo", run: undo },
  { keys: ["Mod+Shift+KeyZ"], shown: "Ctrl/⌘ Shift Z", words: "redo", run: redo },
];
