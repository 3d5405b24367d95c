// The files: following them on disk, saving the work and downloading the result, with nothing lost.

import { command } from "./controls.js";
import { alike, hintsOf, merged } from "./hints.js";
import { ask, workFile } from "./requests.js";
import { bytesOf, download, offerResult } from "./result.js";
import { $, data, set, state, watch } from "./state.js";
import { act, change, inTurn, picked, SETTINGS } from "./work.js";

const POLL = 300; // ms
const MERGED = "was changed elsewhere. The page now has those changes too, except where you changed the same thing.";

// The page's settings among those of a hints file.
export const settingsOf = (file) => Object.fromEntries(Object.entries(file?.page ?? {}).filter(([name]) => SETTINGS.includes(name)));

// What was last saved, from the server's { stamp, hints, needed }.
export const savedOf = ({ stamp, hints = {}, needed }) => {
  return { stamp, needed, hints: hintsOf(hints), settings: { ...data.defaults, ...settingsOf(hints) } };
};

// Only the picture that the command named has files. A dropped one's hints are downloaded.
const onDisk = () => state.picture === data.picture;
const hintsSaved = () => alike(state.hints, state.saved.hints) && !state.broken && !state.saved.needed;
const allSaved = () => hintsSaved() && alike(picked(SETTINGS), state.saved.settings);
export const atRisk = () => state.touched && !(onDisk() ? allSaved() : hintsSaved());

async function follow() {
  const { source = state.stamp, file } = await ask("files", { unsaved: atRisk() });
  set({ stamp: source });
  if (!file || file.stamp === (state.broken ?? state.saved).stamp) return;
  if (file.error) return set({ broken: file });
  const [base, saved] = [state.saved, savedOf(file)];
  const [hints, settings] = [merged(base.hints, state.hints, saved.hints), merged(base.settings, picked(SETTINGS), saved.settings)];
  // A file that has gone takes no hints with it.
  if (file.stamp) {
    if (atRisk()) set({ message: `${state.hintsName} ${MERGED}` });
    if (!alike(hints, state.hints) || !alike(settings, picked(SETTINGS))) change({ hints, ...settings });
  }
  set({ saved, broken: null });
}

export async function keepFollowing() {
  if (state.picture) await inTurn(follow);
  setTimeout(keepFollowing, POLL);
}

// Hints that the user has as a file count as saved, and outlast a reload.
export function keepInBrowser(hints) {
  const file = { stamp: "browser", hints };
  set({ saved: savedOf(file) });
  sessionStorage[state.picture] = JSON.stringify(file);
}

function downloadHints() {
  download(state.hintsName, JSON.stringify(workFile(), null, 1));
  // The file on disk is still the old one, and must not look newer than the work.
  if (onDisk()) set({ touched: false });
  else keepInBrowser(workFile());
}

async function save() {
  await state.serving; // which gives new hints their anchors
  if (!onDisk()) return downloadHints();
  await follow();
  if (state.broken || state.ended) return;
  const { file, error } = await ask("save", { hints: workFile(), stamp: state.saved.stamp });
  set(file ? { saved: savedOf(file), message: "" } : { message: `Not saved: ${error}` });
}

// It waits for the drawing and for the hints file, so that it is what the command gives.
async function downloadResult() {
  if (onDisk()) await follow();
  const saves = onDisk() && !state.ended;
  if (saves && !hintsSaved()) await save();
  await state.serving;
  const { variant, format } = state;
  if (!variant || (saves && !hintsSaved())) return;
  if (format === "svg") return download(variant.files.svg.name, variant.svg);
  $("outcome").textContent = `Making the ${format.toUpperCase()}…`;
  const { bytes, notes, error } = await ask("download", { hints: workFile(), format });
  $("outcome").textContent = error ? `No ${format.toUpperCase()}: ${error}` : notes.join("; ");
  if (bytes) download(variant.files[format].name, bytesOf(bytes));
}

function notice() {
  const { ended, broken, message } = state;
  if (ended) return `The editor has ended. Run depixel edit again to go on.${atRisk() ? " Your changes were not saved." : ""}`;
  return broken?.error ?? message;
}

watch(["picture", "hints", "saved", "touched", "broken", "ended", "message", "format", "variant", "canUndo", "canRedo", ...SETTINGS], () => {
  const { name, hintsName, saved, broken, ended, format } = state;
  document.title = state.picture ? `${atRisk() ? "• " : ""}${name} · depixel` : "depixel";
  $("notice-text").textContent = notice();
  $("notice").hidden = !notice();
  $("replace").hidden = ended || !broken;
  $("rescue").hidden = !atRisk() || !(ended || broken || state.message.startsWith("Not saved"));
  $("dismiss").hidden = Boolean(ended || broken);
  for (const id of ["changes", "open"]) $(id).disabled = ended;
  $("undo").disabled = ended || !state.canUndo;
  $("redo").disabled = ended || !state.canRedo;

  const isSaved = Boolean(saved.stamp) && allSaved();
  $("save").disabled = onDisk() && ended;
  $("save").textContent = isSaved ? "Saved" : "Save";
  $("keeping").hidden = !onDisk() && !saved.stamp && !Object.keys(state.hints).length;
  $("kept").textContent = onDisk()
    ? `Keeps your corrections and choices in ${hintsName}. The command reads only the corrections.`
    : `Downloads your corrections and choices as ${hintsName}. Drop it here with the picture to get them back.`;

  const dropped = `Run it in the picture’s folder${Object.keys(state.hints).length ? `, with the saved ${hintsName} there too` : ""}.`;
  $("caveat").textContent = !onDisk() ? dropped : hintsSaved() ? "" : "It gives this result once the corrections are saved.";
  const savesFirst = onDisk() && !ended && !hintsSaved();
  $("download-text").textContent = savesFirst ? "Save and download" : `Download ${format.toUpperCase()}`;
  offerResult(format === "svg" || !ended);
});

watch(["variant", "format"], () => ($("outcome").textContent = ""));

window.onbeforeunload = (event) => {
  if (atRisk()) event.preventDefault();
};

command("save", () => act(save), "ctrl+s");
command("download", () => $("download").ariaDisabled === "false" && act(downloadResult));
command("rescue", downloadHints);
command("dismiss", () => set({ message: "" }));
command("replace", () => {
  set({ saved: savedOf({ stamp: state.broken.stamp }), broken: null });
  act(save);
});
