// Merges and removals that look likely. Each is one click, and none is made without it.

import { h } from "../lib/dom.js";
import { button } from "../lib/icons.js";
import { link } from "../shared/route.js";
import { board, redraw } from "../shared/state.js";
import { language, t } from "../shared/words.js";
import { attempt, edit } from "./actions.js";
import { get, post, problemOf } from "./api.js";

const FIRST_SHOWN = 4;

/** @type {Schemas["Suggestion"][]} */
let known = [];
let readAt = "";
let showsAll = false;

function read() {
  return get("/api/suggestions").then((all) => {
    known = all;
    redraw();
  }, problemOf);
}

export function suggestions() {
  const { episode, revision } = board().head;
  if (readAt !== `${episode} ${revision}`) read();
  readAt = `${episode} ${revision}`;
  const here = known.filter((each) => board().head.cast.includes(each.entity));
  if (!here.length) return null;
  const more = () => {
    showsAll = true;
    redraw();
  };
  return h(
    "section.box.suggestions",
    null,
    h("h2", null, t("suggested", { n: here.length })),
    h("ul", null, (showsAll ? here : here.slice(0, FIRST_SHOWN)).map(row)),
    !showsAll && here.length > FIRST_SHOWN && button(null, t("show_all"), more, { class: "link" }),
  );
}

/** @param {Schemas["Suggestion"]} suggestion */
function row({ key, action, entity, name, into_name, because }) {
  const accept = () =>
    edit(t(action === "merge" ? "merged" : "removed"), () => post("/api/suggestions/accept", { key }));
  const dismiss = () => attempt(() => post("/api/suggestions/dismiss", { key })).then(read);
  return h(
    "li",
    { key },
    h(
      "p",
      null,
      h("a", link({ open: entity }), name),
      into_name && ` → ${into_name}`,
      h("span.soft", null, because[language()]),
    ),
    button(null, t(action), accept, { class: "small" }),
    button(null, t("leave_as_is"), dismiss, { class: "small quiet" }),
  );
}
