// Taking a picture or its hints, by drop, paste or dialog.

import { command } from "./controls.js";
import { WHOLE } from "./easel.js";
import { hintsOf } from "./hints.js";
import { ask } from "./requests.js";
import { bytesOf } from "./result.js";
import { atRisk, keepInBrowser, savedOf, settingsOf } from "./saving.js";
import { $, data, set, state } from "./state.js";
import { weight } from "./words.js";
import { act, begin, change, NO_SIZE } from "./work.js";

// What the command was given overrides what was saved.
const GIVEN = { ...(Object.keys(NO_SIZE).some((name) => name in data.given) && NO_SIZE), ...data.given };

// Show a picture that the server has. `look` is the state to start from.
export async function showPicture(picture, look) {
  const { name, hintsName, source, file, error } = await ask("files", { picture });
  if (error) return set({ message: error });
  const kept = file ?? JSON.parse(sessionStorage[picture] ?? "{}");
  const [saved, broken] = [savedOf(kept), kept.error ? kept : null];
  set({ shown: null, variant: null, source: null, playing: false, message: "", saved, broken });
  begin({ ...settingsOf(kept.hints), ...GIVEN, ...look, picture, name, hintsName, stamp: source, hints: saved.hints });
}

async function takePicture(file) {
  if (file.size > data.largest) throw new Error(`it is over ${weight(data.largest)}; use depixel edit FILE`);
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(file));
  if (reader.error) throw new Error("the browser cannot read it as a file");
  const { picture, error } = await ask("open", { name: file.name, bytes: reader.result.split(",")[1] ?? "" });
  if (error) throw new Error(error);
  await showPicture(picture, { ...WHOLE, cells: GIVEN.cells ?? "", step: "choose", wipe: 50, frame: 0 });
}

async function takeHints(file) {
  if (!state.picture) throw new Error("open its picture first, or both together");
  const given = JSON.parse(await file.text());
  const page = { ...data.defaults, ...GIVEN, ...settingsOf(given) };
  const { hints, error } = await ask("draw", { hints: { ...given, page } });
  if (error) throw new Error(error);
  change({ hints: hintsOf(given), ...settingsOf(given) });
  set({ message: "" });
  // Under another name, the file is not the one that the command reads.
  if (state.picture !== data.picture && file.name === state.hintsName) keepInBrowser(hints);
}

const isHints = (file) => /\.json$/i.test(file.name);

function take(...files) {
  const [pictures, hints] = [files.filter((file) => !isHints(file)), files.filter(isHints)];
  act(async () => {
    if (pictures.length > 1 || hints.length > 1) {
      return set({ message: "The page takes one picture at a time. The command converts many: depixel FOLDER" });
    }
    if (atRisk() && !confirm(`Your changes to ${state.name} are not saved. Open ${files[0].name} anyway?`)) return;
    for (const file of [...pictures, ...hints]) {
      try {
        await (isHints(file) ? takeHints : takePicture)(file);
      } catch (error) {
        return set({ message: `Cannot open ${file.name}: ${error.message}` });
      }
    }
  });
}

for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault(); // or the browser would leave the page for the file
    document.body.classList.toggle("dropping", kind === "dragover");
  });
}

function takeTransfer({ files }) {
  if (files.length) take(...files);
  else set({ message: "That is not a picture’s file. Save the picture first, or copy the picture itself." });
}

addEventListener("drop", (event) => takeTransfer(event.dataTransfer));
addEventListener("paste", (event) => event.target.type === "text" || takeTransfer(event.clipboardData));
$("chooser").addEventListener("change", ({ target }) => {
  take(...target.files);
  target.value = ""; // so that the same file can be chosen again
});

for (const id of ["open", "choose"]) command(id, () => $("chooser").click());
command("sample", () => take(new File([bytesOf(data.sample)], "sample.png")));
$("sample").querySelector("img").src = `data:image/png;base64,${data.sample}`;
