// The opened card. The address names it, so each still has a link and Back closes it.

const viewer = document.getElementById("viewer");
const viewerBody = document.getElementById("viewer-body");
let opened = null;

function picture(card, address, hasTake) {
  if (address) return element("a", { href: address }, element("img.picture", { src: address, alt: card.id }));
  const state = card.dataset.state.split(" ")[0];
  return element(`div.picture.gap.${state}`, {}, t(hasTake ? "lost" : `State.${state}`));
}

function takeButton(card, take, viewed) {
  const title = t("take_number", { n: take.number }) + (take.variation ? ` · ${t("variation", { n: take.variation })}` : "");
  const click = () => {
    const scrolled = viewer.querySelector(".takes").scrollLeft;
    show(card, take.number);
    viewer.querySelector(".takes").scrollLeft = scrolled;
    viewer.querySelector(".takes [aria-pressed=true]").focus();
  };
  const attributes = { type: "button", "aria-pressed": String(take === viewed), click };
  return element("button", attributes, thumbnail(take.thumbnail), element("div", {}, title, marks(take.marks)));
}

function stage(card, entry, take) {
  const [caption, ...remarks] = [...card.querySelectorAll(".caption, .remark")].map((each) => each.cloneNode(true));
  const takes = entry?.takes ?? [], isOther = take && take.number !== entry.shown;
  // The card's marks and text are those of its own take.
  if (isOther) caption.querySelector(".marks").replaceWith(marks(take.marks));
  if (take?.variation && entry.variations[take.variation - 1] && !take.marks.includes("outdated")) {
    caption.querySelector(".text").textContent = entry.variations[take.variation - 1];
  }
  const strip = (takes.length > 1 || (takes.length > 0 && !take)) &&
    element("div.takes", { role: "group", "aria-label": t("takes") }, takes.map((each) => takeButton(card, each, take)));
  const large = picture(card, take ? take.image : card.dataset.image, take);
  const words = element("div", {}, strip, caption, remarks, entry && commandsPanel(card, entry, take));
  return element("div.stage", {}, large, words);
}

function show(card, takeNumber) {
  const entry = JSON.parse(document.getElementById(`details/${card.id}`)?.textContent ?? "null");
  const take = entry?.takes.find((each) => each.number === (takeNumber ?? entry.shown));
  const section = card.closest("section"), shown = shownCards(), index = shown.indexOf(card);
  const heading = [section.querySelector(".slug"), section.querySelector("h2 .mark")].filter(Boolean);
  document.getElementById("viewer-title").replaceChildren(
    entry?.name ?? card.id, element("small", {}, heading.map((each) => each.textContent).join(" · ")));
  document.getElementById("viewer-place").textContent = `${index + 1} / ${shown.length}`;
  document.getElementById("previous").disabled = index === 0;
  document.getElementById("next").disabled = index === shown.length - 1;
  const ratio = section.style.getPropertyValue("--ratio");
  viewer.style.setProperty("--ratio", ratio);
  viewer.classList.toggle("upright", Number(ratio) < 1);
  viewerBody.replaceChildren(stage(card, entry, take), element("div.facts", {}, panels(card, entry, take)));
  if (card !== opened) viewerBody.scrollTop = 0;
  opened = card;
  if (!viewer.open) viewer.showModal();
  if (!viewer.contains(document.activeElement) || document.activeElement.disabled) viewerBody.focus();
  // The next picture is fetched ahead, so that stepping through a scene does not flicker.
  if (shown[index + 1]?.dataset.image) new Image().src = shown[index + 1].dataset.image;
}

function step(by) {
  const shown = shownCards(), card = shown[shown.indexOf(opened) + by];
  if (!card) return;
  readdress({ hash: encodeURIComponent(card.id) });
  show(card);
}

function stepTake(by) {
  const buttons = [...viewer.querySelectorAll(".takes button")];
  const index = buttons.findIndex((button) => button.getAttribute("aria-pressed") === "true");
  buttons.at((index + by) % buttons.length)?.click();
}

function followAddress() {
  // Unlike decodeURIComponent, this takes a mistyped address without throwing.
  const id = new URLSearchParams(`id=${location.hash.slice(1)}`).get("id");
  const card = cards.find((each) => each.id === id);
  if (card?.hidden) clearFilters();
  if (card) show(card);
  else closeViewer();
}

function closeViewer() {
  const card = opened;
  opened = null;
  if (!card) return;
  viewer.close();
  if (location.hash === card.querySelector(".frame").hash) readdress({ hash: "" });
  focusCard(card);
}

function viewerKey(event) {
  const act = { ArrowLeft: () => step(-1), ArrowRight: () => step(1), KeyT: () => stepTake(1), Escape: closeViewer }[event.code];
  if (!act) return;
  event.preventDefault();
  act();
}

document.querySelector("main").addEventListener("click", ({ target }) => {
  const isSelecting = !getSelection().isCollapsed;
  if (!target.closest("a") && !isSelecting) target.closest(".card")?.querySelector(".frame").click();
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (viewer.open) viewerKey(event);
  else gridKey(event);
});
document.getElementById("previous").addEventListener("click", () => step(-1));
document.getElementById("next").addEventListener("click", () => step(1));
document.getElementById("close").addEventListener("click", closeViewer);
viewer.addEventListener("cancel", closeViewer);
addEventListener("hashchange", followAddress);
followAddress();
