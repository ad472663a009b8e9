// What lies over the page: the viewer, the animatic, a dialog, and short messages.

import { h } from "../lib/dom.js";
import { button, iconButton } from "../lib/icons.js";
import { redraw, set } from "./state.js";
import { t } from "./words.js";

const TOAST_MS = 6000;

/** @type {{ text: string, action?: [string, () => unknown] } | null} */
let toast = null;
let toastTimer = 0;

/** Only the top one can be reached. @param {Child} page @param {(View | null | undefined | false)[]} over */
export function layers(page, over) {
  const shown = /** @type {View[]} */ (over.filter(Boolean));
  document.documentElement.classList.toggle("covered", shown.length > 0);
  for (const each of shown.slice(0, -1)) each.props.inert = true;
  return [h(".page", { inert: shown.length > 0 }, page), shown];
}

/** @type {Record<string, Element | null>} */
const openers = {};

/** The props of a layer, which takes the focus and gives it back. @param {string} key @param {string} label @returns {Props} */
export function layer(key, label) {
  if (!(key in openers)) openers[key] = document.activeElement;
  return {
    ...{ key, role: "dialog", "aria-modal": true, "aria-label": label, tabindex: -1 },
    mounted: (node) => /** @type {HTMLElement} */ (node.querySelector("[data-first]") ?? node).focus(),
    unmounted() {
      const opener = openers[key];
      delete openers[key];
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    },
  };
}

export const closeDialog = () => set({ dialog: null });

/** @param {string} title @param {Child} body @param {Child} [actions] @param {Props} [props] */
export function dialog(title, body, actions, props) {
  return h(
    ".scrim",
    layer(`dialog ${title}`, title),
    h(
      ".dialog",
      props,
      h("header", null, h("h2", null, title), iconButton("close", t("close"), closeDialog)),
      h(".body", null, body),
      actions && h("footer", null, actions),
    ),
  );
}

export const cancelButton = () => button(null, t("cancel"), closeDialog);

/** @param {string} text @param {[string, () => unknown]} [action] */
export function tell(text, action) {
  toast = { text, action };
  clearTimeout(toastTimer);
  toastTimer = setTimeout(dismiss, TOAST_MS);
  redraw();
}

function dismiss() {
  toast = null;
  redraw();
}

/** @param {...Child} standing Messages that stay until their cause has gone. */
export function messages(...standing) {
  const action = toast?.action;
  const act = () => {
    dismiss();
    action?.[1]();
  };
  const said = toast && h(".toast", null, h("span", null, toast.text), action && button(null, action[0], act));
  return h(".messages", { key: "messages", role: "status" }, said, standing);
}
