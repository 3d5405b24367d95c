// The files: following them on disk, saving the work and downloading the result, with nothing lost.

import { command } from "./controls.js";
import { alike, hintsOf, merged } from "./hints.js";
import { ask, workFile } from "./requests.js";
import { bytesOf, download, offerResult } from "./result.js";
import { $, data, set, state, watch } from "./state.js";
import { act, change, inTurn, picked, SETTINGS } from "./work.js";

const POLL = 300; // ms
const ENDED = "The editor has ended. Run depixel edit again to go on.";
const MERGED = "was changed elsewhere. The page now has those changes too, except where you changed the same thing.";

// The page's settings among those of a hints file.
export function settingsOf(file) {
  return Object.fromEntries(Object.entries(file?.page ?? {}).filter(([name]) => SETTINGS.includes(name)));
}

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
  const saved = savedOf(file);
  const hints = merged(state.saved.hints, state.hints, saved.hints);
  const settings = merged(state.saved.settings, picked(SETTINGS), saved.settings);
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

// What the page says of all this

const WORK = ["picture", "hints", "saved", "touched", "broken", "ended", ...SETTINGS];

watch([...WORK, "message"], () => {
  const { broken, ended, message } = state;
  const text = ended ? ENDED + (atRisk() ? " Your changes were not saved." : "") : (broken?.error ?? message);
  $("notice-text").textContent = text;
  $("notice").hidden = !text;
  $("replace").hidden = ended || !broken;
  $("rescue").hidden = !atRisk() || !(ended || broken || message.startsWith("Not saved"));
  $("dismiss").hidden = Boolean(ended || broken);
  $("changes").disabled = $("open").disabled = ended;
  document.title = state.picture ? `${atRisk() ? "• " : ""}${state.name} · depixel` : "depixel";
});

watch(WORK, () => {
  const { hints, hintsName, saved, ended } = state;
  const hasHints = Object.keys(hints).length > 0;
  $("save").disabled = onDisk() && ended;
  $("save").textContent = saved.stamp && allSaved() ? "Saved" : "Save";
  $("keeping").hidden = !onDisk() && !saved.stamp && !hasHints;
  const [kept, caveat] = [$("kept"), $("caveat")];
  if (onDisk()) {
    kept.textContent = `Keeps your corrections and choices in ${hintsName}. The command reads only the corrections.`;
    caveat.textContent = hintsSaved() ? "" : "It gives this result once the corrections are saved.";
  } else {
    kept.textContent = "Downloads your corrections and choices. Drop that file here to get them back.";
    caveat.textContent = `Run it in the picture’s folder${hasHints ? `, with ${hintsName} beside it` : ""}.`;
  }
});

watch([...WORK, "format", "variant"], () => {
  const { ended, format } = state;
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
