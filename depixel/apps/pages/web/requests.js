// Asking the editor's server for drawings, and for the places that can be changed.

import { fileOf, hintsOf } from "./hints.js";
import { fail, showResult } from "./result.js";
import { $, set, state, watch } from "./state.js";
import { picked, SETTINGS } from "./work.js";

export const workFile = (hints = state.hints) => fileOf(hints, picked(SETTINGS));

// The server's answer, or { error }. Unless the message says otherwise, it is about the open picture.
export async function ask(action, message) {
  try {
    const body = JSON.stringify({ picture: state.picture, ...message });
    const reply = await fetch(action + location.search, { method: "POST", body });
    // A refused token means that another editor has the port now.
    set({ ended: reply.status === 403 });
    return reply.ok ? await reply.json() : { error: await reply.text() };
  } catch {
    set({ ended: true });
    return { error: "the editor has ended" };
  }
}

// What a tool can change in a frame under some hints: { tool, frame, hints, list, error }.
export async function findPlaces(hints, { tool, frame }) {
  const { error, ...lists } = await ask("places", { hints: workFile(hints), tool, frame });
  return { tool, frame, hints, error, list: Object.values(hintsOf(lists)) };
}

// One request at a time, and then one for whatever the state has become: a drag never queues up.
const due = { drawing: false, places: false };

function want(needs) {
  Object.assign(due, needs);
  if (!state.serving) set({ serving: Promise.resolve().then(serve) });
}

async function serve() {
  while (due.drawing || due.places) await (due.drawing ? redraw() : refreshPlaces()).catch(reportError);
  set({ serving: null });
}

async function redraw() {
  due.drawing = false;
  const { hints, picture, stamp } = state;
  if (!picture) return;
  const answer = await ask("draw", { hints: workFile() });
  if (state.ended || picture !== state.picture) return;
  set({ source: answer.source ? { ...answer.source, view: answer.view, shape: answer.shape } : state.source });
  if (state.source) showResult(state.source, answer);
  else fail(answer.error);
  // The hints come back where the source has taken them. That is no change to draw again.
  if (answer.hints && hints === state.hints && stamp === state.stamp) {
    const { drawing } = due;
    set({ hints: hintsOf(answer.hints) });
    due.drawing = drawing;
  }
}

async function refreshPlaces() {
  due.places = false;
  if (state.step !== "correct" || state.playing || !state.picture) return;
  const places = await findPlaces(state.hints, state);
  if (!due.places && !state.ended) set({ places: places.error ? null : places });
}

watch(["picture", "stamp", "hints", "ended", ...SETTINGS], () => want({ drawing: true, places: true }));
watch(["picture", "stamp", "step", "tool", "frame", "playing", "cells"], () => {
  set({ places: null });
  want({ places: true });
});
watch(["serving", "tasks"], () => ($("easel").ariaBusy = Boolean(state.serving || state.tasks)));
