// What this browser remembers between visits. A browser may refuse to, and the page then works without.

/** @template T @param {string} name @param {T} otherwise @returns {T} */
export function recall(name, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`roadflow.${name}`) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} name @param {unknown} value */
export function keep(name, value) {
  try {
    localStorage.setItem(`roadflow.${name}`, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden. The value lasts as long as the page does.
  }
}
