// The set from above, on which people are dragged left, right, near and far.

import { h } from "../lib/dom.js";
import { nameOf } from "../shared/state.js";
import { t } from "../shared/words.js";

const POSITIONS = ["left", "center", "right"];
const DEPTHS = ["far", "middle", "near"];
/** @type {Record<string, number[] | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {Shot["cast"][number]} Member */
/** @typedef {(member: Member, position: string, depth: string) => unknown} Place */

/** Someone whose place is not given stands in the middle, with a broken outline. @param {Shot} shot @param {Place} place */
export function floor(shot, place) {
  const people = shot.cast.filter((each) => each.presence === "in_frame" || each.presence === "background");
  if (!people.length) return null;
  /** @param {Member} member */
  const spotOf = (member) => [POSITIONS.indexOf(member.position ?? "center"), DEPTHS.indexOf(member.depth ?? "middle")];
  const marks = DEPTHS.flatMap((depth) =>
    POSITIONS.map((position) =>
      h(
        ".spot",
        { "data-spot": `${position} ${depth}` },
        position === "left" && depth !== "middle" && h("small", null, t(`Depth.${depth}`)),
      ),
    ),
  );
  const tokens = people.map((member) => {
    const sharing = people.filter((each) => String(spotOf(each)) === String(spotOf(member)));
    return token(member, spotOf(member), sharing.indexOf(member) - (sharing.length - 1) / 2, place);
  });
  return h(
    ".floor",
    { role: "group", "aria-label": t("staging") },
    h(".spots", null, marks, tokens),
    h("small.lens", null, t("camera")),
  );
}

/** @param {Member} member @param {number[]} spot @param {number} offset Among those who share the spot. @param {Place} place */
function token(member, [column, row], offset, place) {
  /** @param {number} across @param {number} down */
  const moveTo = (across, down) => POSITIONS[across] && DEPTHS[down] && place(member, POSITIONS[across], DEPTHS[down]);
  const where = `${t(`Position.${POSITIONS[column]}`)}, ${t(`Depth.${DEPTHS[row]}`)}`;
  /** @type {Props} */
  const props = {
    ...{
      key: member.id,
      type: "button",
      class: !member.position && "unplaced",
      "aria-label": `${nameOf(member.id)}: ${where}`,
    },
    style: { left: `${(column + 0.5) * 33.33}%`, top: `calc(${(row + 0.5) * 33.33}% + ${offset * 22}px)` },
    onpointerdown: (event) => drag(event, moveTo),
    onkeydown(event) {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      moveTo(column + step[0], row + step[1]);
    },
  };
  return h("button.token", props, h("span", null, nameOf(member.id)));
}

/** @param {PointerEvent & { currentTarget: HTMLElement }} start @param {(across: number, down: number) => unknown} moveTo */
function drag({ currentTarget: node, pointerId, clientX, clientY }, moveTo) {
  const box = /** @type {Element} */ (node.parentElement).getBoundingClientRect();
  const third = (/** @type {number} */ share) => Math.min(2, Math.max(0, Math.floor(share * 3)));
  node.setPointerCapture(pointerId);
  node.onpointermove = (event) =>
    (node.style.transform = `translate(${event.clientX - clientX}px, ${event.clientY - clientY}px)`);
  node.onpointerup = node.onpointercancel = async (event) => {
    node.onpointermove = node.onpointerup = node.onpointercancel = null;
    const hasMoved = event.type === "pointerup" && Math.hypot(event.clientX - clientX, event.clientY - clientY) > 6;
    if (hasMoved)
      await moveTo(third((event.clientX - box.left) / box.width), third((event.clientY - box.top) / box.height));
    node.style.transform = "";
  };
}
