// What the app knows beyond the board, and how it keeps up with the server.

import { route } from "../shared/route.js";
import { applyUpdate, redraw, set, state } from "../shared/state.js";
import { get, problemOf } from "./api.js";

const RETRY_MS = 1500;

export const session = {
  project: /** @type {Schemas["ProjectOverview"]} */ ({}),
  forms: /** @type {Schemas["PlanForms"]} */ ({}),
  /** @type {JobStatus[]} */
  jobs: [],
  /** The ids of the cards that are ticked. @type {Set<string>} */
  selected: new Set(),
  isOffline: false,
  /** Why the project cannot be read. @type {Problem | null} */
  problem: null,
};

/** The one that the address names, or else the first. */
export function episodeInView() {
  const all = session.project.episodes;
  return all.find((each) => each.episode === route.episode) ?? all.at(0);
}

/** @type {Promise<void>} */
let latest = Promise.resolve();
let isQueued = false;

/** Resolves once the page shows all that happened before the call. Calls that pile up share one reading. */
export function refresh() {
  if (!isQueued) latest = latest.then(read);
  isQueued = true;
  return latest;
}

async function read() {
  isQueued = false;
  try {
    const shown = state.board?.head.episode;
    const overview = get("/api/project").then((project) => void (session.project = project));
    if (!shown || shown !== episodeInView()?.episode) await overview;
    await Promise.all([overview, readBoard()]);
    session.problem = null;
  } catch (error) {
    const problem = problemOf(error);
    session.problem = problem.code === "offline" ? null : problem;
  }
  redraw();
}

async function readBoard() {
  const wanted = episodeInView();
  if (state.board && state.board.head.episode !== wanted?.episode) {
    session.selected = new Set();
    set({ board: null });
  }
  if (!wanted || wanted.stills === null) return;
  applyUpdate(await get("/api/board", { episode: wanted.episode, since: state.board?.version ?? "" }));
}

/** @param {(jobs: JobStatus[]) => void} onJobs */
export function listen(onJobs) {
  const events = new EventSource("/api/events");
  let mark = "";
  events.onmessage = ({ data }) => {
    /** @type {{ mark: string, jobs: JobStatus[] }} */
    const pulse = JSON.parse(data);
    if (pulse.mark !== mark) refresh();
    mark = pulse.mark;
    session.isOffline = false;
    onJobs(pulse.jobs);
    redraw();
  };
  events.onerror = () => {
    events.close();
    session.isOffline = true;
    redraw();
    setTimeout(listen, RETRY_MS, onJobs);
  };
}

/** @type {Map<string, { version: string, detail?: CardDetail }>} */
const details = new Map();

/** The last that was read, while a newer one is fetched. @param {Card} card */
export function detailOf(card) {
  const { version = "", head } = state.board ?? {};
  const entry = details.get(card.name + card.id) ?? { version: "" };
  if (head && entry.version !== version) {
    details.set(card.name + card.id, Object.assign(entry, { version }));
    get("/api/card", { episode: head.episode, card: card.id }).then((detail) => {
      if (entry.version === version || !entry.detail) entry.detail = detail;
      redraw();
    }, problemOf);
  }
  return entry.detail;
}
