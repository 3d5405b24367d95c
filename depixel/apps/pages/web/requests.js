// Asking the editor's server for drawings, and for the places that can be changed.

import { showResult, fail } from "./result.js";
import { $, set, state, watch } from "./state.js";
import { picked, SETTINGS } from "./work.js";

// The server's answer, or { error }.
export async function ask(action, message = {}) {
  try {
    const reply = await fetch(action + location.search, { method: "POST", body: JSON.stringify(message) });
    // A refused token means that another editor has the port now.
    if (reply.status !== 403) return reply.ok ? await reply.json() : { error: await reply.text() };
  } catch {
    // Nobody listens.
  }
  return { error: "the editor has ended", ended: true };
}

// One request at a time, and then one for whatever the state has become: a drag never queues up.
const due = { drawing: false, places: false };
let serving = null;

export const drawn = () => serving;

function want(...needs) {
  for (const need of needs) due[need] = true;
  $("easel").ariaBusy = true;
  serving ??= Promise.resolve().then(serve).finally(() => {
    serving = null;
    $("easel").ariaBusy = false;
  });
}

async function serve() {
  while (due.drawing || due.places) {
    const work = { hints: state.hints, settings: picked(SETTINGS) };
    await (due.drawing ? redraw(work) : findPlaces(work));
  }
}

async function redraw(work) {
  due.drawing = false;
  const answer = await ask("draw", work);
  set({ source: answer.source ?? state.source });
  if (state.source) showResult(state.source, answer);
  else fail(answer.error);
}

async function findPlaces(work) {
  due.places = false;
  if (state.playing) return;
  const answer = await ask("places", { ...work, ...picked(["tool", "frame"]) });
  if (due.places) return;
  const at = (kind) => (answer[kind] ?? []).map(([x, y, value]) => ({ kind, at: [x, y], value }));
  const pairs = (answer.colours ?? []).map(({ pair, blend, spans }) => {
    return { kind: "colours", pair, value: blend, spans };
  });
  set({ places: state.tool === "colours" ? pairs : at(state.tool), placesOf: work.hints });
}

watch(["hints", ...SETTINGS, "sourceStamp"], () => want("drawing", "places"));
watch(["tool", "frame", "playing"], () => {
  set({ places: null });
  want("places");
});
