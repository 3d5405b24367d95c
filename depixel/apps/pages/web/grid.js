// The gallery's cards.

import { sourceDrawing, still, svgFile } from "./drawing.js";
import { $, data, state, watch } from "./state.js";
import { unpackVariant, variantOf } from "./variants.js";
import { counted, facts, fillList, showName } from "./words.js";

export const cards = data.pictures.map((picture) => {
  const item = $("card").content.firstElementChild.cloneNode(true);
  const card = item.querySelector("button");
  card.title = picture.path;
  showName(card.querySelector(".name"), picture.name);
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
  const wanted = variantOf(picture);
  const { svg, error } = await unpackVariant(picture);
  if (wanted !== variantOf(picture)) return nearing.observe(card);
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
