// The cards: filters, picture size and the arrow keys.

const cards = [...document.querySelectorAll(".card")];
const sections = [...document.querySelectorAll("main > section")];
const filters = document.getElementById("filters");
const size = document.getElementById("size");
const FIELDS = ["state", "character", "location", "search"];
// Beyond this, a card is wider than its thumbnail.
const LARGEST_WITH_THUMBNAILS = 1.4;

const shownCards = () => cards.filter((card) => !card.hidden);
const folded = (text) => text.normalize("NFC").toLowerCase();

function matches(card, wanted) {
  const has = (field) => !wanted[field] || card.dataset[field].split(" ").includes(wanted[field]);
  if (!["state", "character", "location"].every(has)) return false;
  if (!wanted.search) return true;
  const words = folded(`${card.id} ${card.closest("section").querySelector(".slug").textContent} ${card.textContent}`);
  return folded(wanted.search).split(/\s+/).every((word) => words.includes(word));
}

function filter() {
  const wanted = Object.fromEntries(FIELDS.map((field) => [field, filters.elements[field].value.trim()]));
  const chosen = Object.entries(wanted).filter(([, value]) => value);
  for (const card of cards) card.hidden = !matches(card, wanted);
  for (const rows of document.querySelectorAll(".rows")) rows.hidden = chosen.length > 0;
  for (const section of sections) section.hidden = chosen.length > 0 && !section.querySelector(".card:not([hidden])");
  const showing = document.getElementById("showing"), n = shownCards().length;
  showing.hidden = chosen.length === 0;
  showing.firstChild.textContent = n ? t("showing", { n, total: cards.length }) : t("nothing_matches");
  // In the address, filters outlast the reload that follows each render.
  readdress({ search: new URLSearchParams(chosen).toString() });
}

function readdress(parts) {
  const address = Object.assign(new URL(location), parts);
  try {
    if (address.href !== location.href) history.replaceState(null, "", address);
  } catch {
    // Safari limits how often a page may do this. Nothing but the address depends on it.
  }
}

function clearFilters() {
  for (const field of FIELDS) filters.elements[field].value = "";
  filters.querySelector("[name=state]").checked = true;
  filter();
}

function restoreFilters() {
  const given = new URLSearchParams(location.search);
  for (const field of FIELDS.filter((each) => given.has(each))) filters.elements[field].value = given.get(field);
  for (const select of filters.querySelectorAll("select")) select.selectedIndex = Math.max(select.selectedIndex, 0);
  filter();
}

function resize() {
  page.style.setProperty("--size", size.value);
  if (Number(size.value) <= LARGEST_WITH_THUMBNAILS) return;
  for (const card of cards) card.querySelector("img")?.setAttribute("src", card.dataset.image);
}

function jump(select) {
  const section = document.getElementById(select.value);
  if (section?.hidden) clearFilters();
  section?.scrollIntoView();
  section?.querySelector(".card:not([hidden]) .frame")?.focus({ preventScroll: true });
  select.value = "";
}

function focusCard(card) {
  card?.querySelector(".frame").focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

// The nearest card in the next row up or down, which may belong to another scene.
function cardInNextRow(shown, index, step) {
  const from = shown[index].getBoundingClientRect();
  let best = null;
  for (let at = index + step; shown[at]; at += step) {
    const box = shown[at].getBoundingClientRect(), distance = Math.abs(box.left - from.left);
    if (box.top === from.top) continue;
    if (best && box.top !== best.top) break;
    if (!best || distance < best.distance) best = { card: shown[at], top: box.top, distance };
  }
  return best?.card;
}

function gridKey(event) {
  const shown = shownCards(), index = shown.indexOf(document.activeElement.closest(".card"));
  const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key], down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.key === "/") filters.elements.search.focus();
  else if (across && index < 0) focusCard(shown.find((card) => card.getBoundingClientRect().top >= 0));
  else if (across) focusCard(shown[index + across]);
  else if (down && index >= 0) focusCard(cardInNextRow(shown, index, down));
  else return;
  event.preventDefault();
}

filters.addEventListener("submit", (event) => {
  event.preventDefault();
  focusCard(shownCards()[0]);
});
filters.addEventListener("reset", (event) => {
  event.preventDefault();
  clearFilters();
});
filters.addEventListener("input", ({ target }) => {
  if (target === size) {
    preference("size", size.value);
    resize();
  } else if (target.id === "jump") jump(target);
  else filter();
});
// Some browsers leave a lazy picture blank on paper.
addEventListener("beforeprint", () => {
  for (const image of document.images) image.loading = "eager";
});
// The toolbar stays in view and may wrap, so scrolling must leave room for its real height.
new ResizeObserver(() => {
  const isFixed = getComputedStyle(filters).position === "sticky";
  page.style.scrollPaddingTop = `${(isFixed ? filters.offsetHeight : 0) + 12}px`;
}).observe(filters);
size.value = preference("size") ?? size.value;
resize();
restoreFilters();
