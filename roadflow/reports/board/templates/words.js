// Labels, the language switch, and the one way in which this page makes elements.

const labels = JSON.parse(document.getElementById("labels").textContent);
const page = document.documentElement;
// A choice of language is kept for each default, so that changing the `language` setting still has its effect.
const languageKey = `language/${page.lang}`;

// Strings become text nodes, so people's words are never read as HTML.
function element(spelling, attributes, ...children) {
  const [tag, ...classes] = spelling.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== null && value !== false) made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

function t(key, values = {}) {
  return labels[page.lang][key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

// Browsers may refuse storage to a local file, and then a preference lasts only as long as the page.
function preference(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(`roadflow/${key}`, value);
    return localStorage.getItem(`roadflow/${key}`);
  } catch {
    return null;
  }
}

function speak(language) {
  if (language !== page.lang) {
    page.lang = language;
    for (const each of document.querySelectorAll("[data-t]")) each.textContent = t(each.dataset.t, each.dataset);
  }
  for (const each of document.querySelectorAll("[data-t-label]")) {
    each.title = t(each.dataset.tLabel);
    each.setAttribute("aria-label", each.title);
    if (each.type === "search") each.placeholder = each.title;
  }
  for (const button of document.querySelectorAll("[data-language]")) {
    button.setAttribute("aria-pressed", button.dataset.language === language);
  }
}

for (const button of document.querySelectorAll("[data-language]")) {
  button.addEventListener("click", () => {
    preference(languageKey, button.dataset.language);
    speak(button.dataset.language);
    filter();
  });
}
speak(preference(languageKey) in labels ? preference(languageKey) : page.lang);
