// The gallery's cards, and the packed drawings behind them.

import { sourceDrawing, still, svgFile } from "./drawing.js";
import { $, data, state, watch } from "./state.js";
import { counted, facts, fillList } from "./words.js";

export async function unpack(picture) {
  const bytes = Uint8Array.from(atob(picture.packed), (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// The chosen curves and shading of an unpacked picture.
export function variantOf({ variants, texts }) {
  const variant = variants[`${state.curves} ${state.shading}`];
  return { ...variant, svg: texts[variant.svg] };
}

export const cards = data.pictures.map((picture) => {
  const item = $("card").content.firstElementChild.cloneNode(true);
  const card = item.querySelector("button");
  card.title = picture.path;
  card.querySelector(".name").textContent = picture.name;
  card.querySelector(".facts").textContent = facts(picture.source);
  $("grid").append(item);
  return card;
});

// A picture is unpacked only as it nears the window, so the page opens at once however long it is.
const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach(fillCard),
  { rootMargin: "100%" },
);

async function fillCard({ target: card }) {
  nearing.unobserve(card);
  const picture = data.pictures[cards.indexOf(card)];
  const failed = (error) => ({ error: error.message });
  const { svg, error } = await unpack(picture).then(variantOf).catch(failed);
  card.querySelector(".why").textContent = error ?? "";
  const source = sourceDrawing(picture.source);
  fillImage(card.querySelector(".source"), still(source, 100 * source.shape, 100));
  fillImage(card.querySelector(".result"), svg && svgFile(svg));
}

function fillImage(image, file) {
  URL.revokeObjectURL(image.src);
  if (file) image.src = URL.createObjectURL(file);
  else image.removeAttribute("src");
}

let filledWith;

// While the viewer hides them, the cards can wait.
watch(["curves", "shading", "picture"], () => {
  const wanted = `${state.curves} ${state.shading}`;
  if (state.picture || wanted === filledWith) return;
  filledWith = wanted;
  for (const card of cards) nearing.observe(card);
});

$("summary").textContent = `${counted(cards.length, "picture")}. Open one to compare it with its source.`;
$("failed").hidden = !data.failures.length;
fillList($("failures"), data.failures);
