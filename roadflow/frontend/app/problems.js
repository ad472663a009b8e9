// An error in the page's own words, with what the server said kept beneath them.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { fold } from "../shared/details.js";
import { hasWords, language, sentence, t } from "../shared/words.js";

/** @typedef {{ cause: string, fix: string, code?: string, case?: string, remedies?: unknown[] }} Report */

/** @param {Report} problem */
export function problemView(problem) {
  const words = problem.code === "offline" ? h("p", null, t("not_sent")) : explanation(problem);
  return h(".problem", { role: "alert" }, icon("warn"), h("div", null, words));
}

/** A case has exact words. The server's own stay in sight under a code's general words, or above a choice. @param {Report} problem */
export function explanation(problem) {
  const isQuestion = Boolean(problem.remedies?.length);
  if (hasWords(`case.${problem.case}`)) return [h("p", null, t(`case.${problem.case}`)), original(problem, isQuestion)];
  const general = `code.${problem.code}`;
  if (language() === "en" || !hasWords(general)) return asReported(problem);
  return [h("p", null, t(general)), original(problem, true)];
}

/** @param {Report} problem @param {boolean} open */
export const original = (problem, open) => fold(t("original_message"), asReported(problem), { open });

/** @param {Report} problem */
function asReported({ cause, fix }) {
  return [h("p.lines", { lang: "en" }, sentence(cause)), fix && h("p.soft", { lang: "en" }, sentence(fix))];
}

/** @param {Problem} problem @param {Schemas["Remedy"]} remedy */
export function remedyWords(problem, { argument, words }) {
  const key = `remedy.${problem.case}_${argument}`;
  return hasWords(key) ? t(key) : sentence(words);
}
