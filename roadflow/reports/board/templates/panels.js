// The panels beside an opened picture, each made from that card's entry in the page (see details.py).

// A panel that was folded away stays so from one card to the next.
const isClosed = {};
const SHORT_HASH = 12;

function panel(key, summary, ...children) {
  const heading = element("summary", {}, t(key), summary && element("small", {}, summary));
  const toggle = ({ target }) => (isClosed[key] = !target.open);
  return element("details", { "data-panel": key, open: isClosed[key] ? null : "", toggle }, heading, children);
}

const list = (items) => items.length > 0 && element("ul", {}, items.map((item) => element("li", {}, item)));
const note = (words) => element("p.soft", {}, words);
const marks = (keys) => element("span.marks", {}, keys.map((key) => element(`span.mark.${key}`, {}, t(key))));

function thumbnail(address) {
  if (!address) return element("span.thumbnail", {}, t("no_picture"));
  return element("img.thumbnail", { src: address, alt: "" });
}

// A link within this page must not load it again.
function cardLink(address) {
  const here = `${document.body.dataset.page}#`;
  return address?.startsWith(here) ? address.slice(here.length - 1) : address;
}

function commandRow(key, words) {
  const code = element("code", {}, words);
  const click = async ({ target }) => {
    try {
      await navigator.clipboard.writeText(words);
      target.textContent = t("copied");
    } catch {
      getSelection().selectAllChildren(code);
      target.textContent = t(document.execCommand("copy") ? "copied" : "copy_by_hand");
    }
    setTimeout(() => (target.textContent = t("copy")), 1500);
  };
  return element("div.command", {}, t(key), code, element("button", { type: "button", click }, t("copy")));
}

// Only the commands that would work, for the take in view.
function commandsPanel(card, entry, take) {
  const is = (state) => card.classList.contains(state), name = entry.argument;
  const has = (mark) => take.marks.includes(mark);
  const isDue = !is("current") && !entry.held;
  const canChoose = take?.image && !has("outdated") && (entry.takes.length > 1 || !take.chosen);
  const which = take?.number === entry.shown ? "" : ` --take ${take?.number}`;
  const { episode } = document.body.dataset;
  const rows = list([
    is("blocked") && commandRow("command_export", `roadflow plan ${episode} --export ${episode}.yaml`),
    is("blocked") && commandRow("command_import", `roadflow plan ${episode} --import ${episode}.yaml`),
    isDue && commandRow("command_render", `roadflow render ${name}`),
    !is("blocked") && !is("missing") && commandRow("command_retake", `roadflow render ${name} --retake`),
    canChoose && commandRow("command_choose", `roadflow choose ${name} ${take.number}`),
    take?.image && !has("approved") && commandRow("command_approve", `roadflow approve ${name}${which}`),
    take && has("approved") && commandRow("command_unapprove", `roadflow approve ${name} --undo`),
  ].filter(Boolean));
  return rows && panel("commands", t("commands_note"), rows);
}

function referenceRow(reference, index, title, detail) {
  const words = element("div", {}, element("b", {}, title), element("p", {}, detail), element("code", {}, reference.role));
  const row = [element("b", {}, index + 1), thumbnail(reference.thumbnail), words];
  return element(reference.link ? "a.reference" : "div.reference", { href: cardLink(reference.link) ?? null }, row);
}

function referencesPanel(entry) {
  const rows = entry.references.map((each, index) => {
    const facts = [t(`RefRole.${each.role}`), each.subject, !each.required && t("optional")];
    return referenceRow(each, index, each.label || each.subject, facts.filter(Boolean).join(" · "));
  });
  const passedOver = entry.passedOver.map(({ label, subject, reason }) => [
    element("b", {}, label), label !== subject && ` ${subject}`, element("span.soft", {}, ` — ${reason}`),
  ]);
  return panel("references", t("references_note"), list(rows) || note(t("no_references")),
    passedOver.length > 0 && element("h4", {}, t("passed_over")), list(passedOver));
}

function receiptPanel(entry, take) {
  const receipt = take?.receipt;
  if (!receipt) return panel("receipt", t("nothing_sent"), note(t(take ? "own" : "no_picture")));
  const rows = receipt.references.map((each, index) => {
    const hash = element("code", { title: each.sha256 }, `SHA-256 ${each.sha256.slice(0, SHORT_HASH)}`);
    return referenceRow(each, index, each.subject, hash);
  });
  const prompt = typeof receipt.prompt === "number"
    ? note(t("same_prompt"))
    : [element("h4", {}, t("sent_prompt")), element("pre", {}, receipt.prompt)];
  const summary = `${t("take_number", { n: take.number })} · ${receipt.model}`;
  return panel("receipt", summary, note(t("receipt_note")), list(rows) || note(t("words_only")), prompt);
}

function rewritesPanel(take) {
  const rounds = (take?.receipt?.rewrites ?? []).map(({ refusal, text }) => [
    element("h4", {}, t("refusal")), element("p", {}, refusal), element("h4", {}, t("rewrite")), element("p", {}, text),
  ]);
  return rounds.length > 0 && panel("rewrites", null, rounds);
}

function promptPanel(entry) {
  return panel("prompt", null, entry.prompts.map((prompt, n) => [
    n > 0 && element("h4", {}, t("variation", { n })), element("pre", {}, prompt),
  ]));
}

function checkRow([name, findings]) {
  const isGate = name !== "continuity";
  const tone = findings.length === 0 ? "current" : isGate ? "blocked" : "warned";
  return element(`div.check.${tone}`, {}, t(isGate ? `Gate.${name}` : "warned"), element("code", {}, name),
    findings.map((finding) => [
      element("p", {}, finding.problem),
      ["required", "found", "fix"].map((key) => finding[key] && note(`${t(key)}: ${finding[key]}`)),
    ]));
}

function checksPanel({ checks }) {
  const n = checks.filter(([, findings]) => findings.length === 0).length;
  return panel("checks", t("checks_passed", { n, total: checks.length }), list(checks.map(checkRow)));
}

function stagingPanel({ staging, lines }) {
  const said = (fact) => (Array.isArray(fact) ? t(fact[0], { n: fact[1] }) : fact);
  const rows = staging.map(({ name, facts }) => [element("b", {}, name), " ", facts.map(said).join(" · ")]);
  const span = lines && t("script_lines", { first: lines[0], last: lines[1] });
  return (rows.length > 0 || span) && panel("staging", span, list(rows));
}

function usersPanel({ users }) {
  const links = users.map(([subject, address]) => element("a", { href: cardLink(address) }, subject));
  return users.length > 0 && panel("built_on_it", String(users.length), element("div.users", {}, links));
}

function panels(card, entry, take) {
  if (!entry) return element("details", { open: "" }, element("summary", {}, t("from_plan")), note(t("from_plan_note")));
  return [
    rewritesPanel(take), referencesPanel(entry), stagingPanel(entry), promptPanel(entry),
    checksPanel(entry), receiptPanel(entry, take), usersPanel(entry),
  ];
}
