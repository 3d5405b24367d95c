// A gallery's picture has a variant for each curves and shading. Its SVGs are numbered, and packed.

import { state } from "./state.js";

export const variantOf = (picture) => picture.variants[`${state.curves} ${state.shading}`];

export async function unpack(picture, number) {
  const letters = atob(picture.packed[number]);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

// The chosen variant with its SVG as text, or { error }.
export async function unpackVariant(picture) {
  const variant = variantOf(picture);
  try {
    return variant.error ? variant : { ...variant, svg: await unpack(picture, variant.svg) };
  } catch (error) {
    return { error: `the page cannot unpack it (${error.message})` };
  }
}
