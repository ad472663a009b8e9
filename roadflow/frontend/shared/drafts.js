// What has been typed and not yet saved. It outranks whatever arrives from elsewhere, and outlasts a closed tab.

import { keep, recall } from "../lib/kept.js";
import { redraw, state } from "./state.js";

/** @typedef {{ text: string, base?: number }} Draft `base` is the revision on which the typing began. */

/** @type {Record<string, Draft>} */
let drafts = {};
let place = "";

/** @param {string} project */
export function recallDrafts(project) {
  place = `drafts.${project}`;
  drafts = recall(place, {});
}

/** @param {string} key @returns {Draft | undefined} */
export function draftOf(key) {
  return drafts[key];
}

/** @param {string} key @param {string | null} text `null` drops it. */
export function setDraft(key, text) {
  if (text === null) delete drafts[key];
  else drafts[key] = { text, base: drafts[key]?.base ?? state.board?.head.revision };
  keep(place, drafts);
  redraw();
}

/** The props of a field that holds a draft. @param {string} key @returns {Props} */
export function drafted(key, saved = "") {
  return { value: drafts[key]?.text ?? saved, oninput: (event) => setDraft(key, event.target.value) };
}

/** The Enter that finishes a Hangul syllable is not one. @param {KeyboardEvent} event */
export function isEnter(event) {
  return event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
}
