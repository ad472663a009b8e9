// Changing one thing in the chosen take: the words, a region dragged on the picture, and the button that buys it.

import { h } from "../lib/dom.js";
import { button } from "../lib/icons.js";
import { cancelButton, dialog } from "../shared/layers.js";
import { host, redraw, set } from "../shared/state.js";
import { sentence, t } from "../shared/words.js";
import { bill, buy, offerOf } from "./draw.js";
import { priceWords } from "./jobs.js";

// A shorter drag is a click, which clears the region.
const SMALLEST_SIDE = 0.02;

/** @param {Opened} now @param {string} [text] Words to begin with. */
export function offerTouchUp({ card }, text = "") {
  /** @type {number[] | null} */
  let region = null;
  // Until there are words, a stand-in gets the price, or the reason why there can be no touch-up.
  const priced = () =>
    offerOf({ kind: "touch_up", targets: [card.name], text: text.trim() || "…", region, take: card.take });
  let offer = priced();
  /** @param {number[] | null} marked @param {boolean} isFinal */
  const mark = (marked, isFinal) => {
    region = marked;
    if (isFinal) offer = priced();
    redraw();
  };
  const field = () =>
    h("input", {
      value: text,
      placeholder: t("touch_up_example"),
      "data-first": true,
      oninput(/** @type {FieldEvent} */ event) {
        text = event.currentTarget.value;
        offer = priced();
      },
    });
  const view = () => {
    const { quote } = offer;
    const wrong = quote ? [...quote.stills, ...quote.sheets].filter((each) => each.state === "blocked") : [];
    const canBuy = quote && !wrong.length && text.trim();
    const body = [
      card.image && markable(host.picture(card.image), region, mark),
      h("p.soft", null, t(region ? "region_marked" : "region_hint")),
      h("label.field", null, h("span", null, t("touch_up_text")), field()),
      quote?.notices?.map((each) => h(".remark", null, h("p", null, each))),
      wrong.length ? wrong.map((each) => h(".remark.blocked", null, sentence(each.reason ?? ""))) : bill(offer),
    ];
    const label = canBuy ? `${t("touch_up")} · ${priceWords(quote)}` : t("touch_up");
    const actions = [cancelButton(), button("draw", label, () => buy(offer), { class: "primary", disabled: !canBuy })];
    return dialog(t("touch_up"), body, actions, { class: "touch-up" });
  };
  set({ dialog: view });
}

/** @type {number[] | null} Where the drag began. */
let corner = null;

/**
 * The picture at its own shape, so that a fraction of this box is the same fraction of the picture.
 * @param {string} source @param {number[] | null} region @param {(region: number[] | null, isFinal: boolean) => void} mark
 */
function markable(source, region, mark) {
  /** @param {boolean} isFinal */
  const drag = (isFinal) => (/** @type {Pointing} */ event) => {
    if (!corner) return;
    const [[x1, y1], [x2, y2]] = [corner, pointOf(event)];
    const isClick = Math.min(Math.abs(x2 - x1), Math.abs(y2 - y1)) < SMALLEST_SIDE;
    if (isFinal) corner = null;
    mark(isClick ? null : [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)], isFinal);
  };
  const onpointerdown = (/** @type {Pointing} */ event) => {
    corner = pointOf(event);
    event.currentTarget.setPointerCapture(event.pointerId);
  };
  const [left, top, right, bottom] = region?.map((each) => each * 100) ?? [];
  return h(
    ".markable",
    { onpointerdown, onpointermove: drag(false), onpointerup: drag(true), onpointercancel: drag(true) },
    h("img", { alt: "", draggable: "false", src: source }),
    region && h(".region", { style: { inset: `${top}% ${100 - right}% ${100 - bottom}% ${left}%` } }),
  );
}

/** @typedef {PointerEvent & { currentTarget: HTMLElement }} Pointing */

/** @param {Pointing} event */
function pointOf({ currentTarget, clientX, clientY }) {
  const box = currentTarget.getBoundingClientRect();
  const shares = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  return shares.map((share) => Math.min(1, Math.max(0, Number(share.toFixed(3)))));
}
