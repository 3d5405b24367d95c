// ρ = ‖I − RI‖ / (2‖I − mean‖) over premultiplied RGBA, R being a half turn.

import { load, showFrame, still } from "./drawing.js";
import { $, state, watch } from "./state.js";

const RHO_SIDE = 512; // about how many samples ρ takes along the longer side

async function rho(drawing, view) {
  const box = view.slice(2);
  const samples = Math.max(1, Math.floor(RHO_SIDE / Math.max(...box)));
  const [width, height] = box.map((side) => Math.max(1, Math.round(side * samples)));
  const file = still(drawing, width, height);
  showFrame(drawing, state.frame);
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(await load(new Image(), file), 0, 0);
  const rgba = context.getImageData(0, 0, width, height).data;
  const count = width * height;
  let changed = 0;
  let spread = 0;
  for (let channel = 0; channel < 4; channel++) {
    const value = (at) => rgba[4 * at + 3] * (channel < 3 ? rgba[4 * at + channel] : 255);
    let sum = 0;
    for (let at = 0; at < count; at++) sum += value(at);
    for (let at = 0; at < count; at++) {
      changed += (value(at) - value(count - 1 - at)) ** 2;
      spread += (value(at) - sum / count) ** 2;
    }
  }
  return spread && Math.sqrt(changed / spread) / 2;
}

async function measure(side) {
  const { shown } = state;
  $(`rho-${side}`).textContent = "…";
  if (!$("symmetry").open || !shown[side]) return;
  const value = await rho(shown[side], shown.source.view);
  if (shown === state.shown) $(`rho-${side}`).textContent = value.toFixed(3);
}

const measureBoth = () => ["source", "result"].forEach(measure);

watch(["shown"], measureBoth);
watch(["shown"], () => ($("rho-frame").hidden = state.shown.source.frames.length < 2));
$("symmetry").addEventListener("toggle", measureBoth);
