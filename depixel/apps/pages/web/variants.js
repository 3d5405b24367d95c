// A gallery's picture has a variant for each curves and shading. Its SVGs are numbered, and packed.

import { bytesOf } from "./result.js";
import { state } from "./state.js";

export const variantOf = (picture) => picture.variants[`${state.curves} ${state.shading}`];

export async function unpack(picture, number) {
  const bytes = bytesOf(picture.packed[number]);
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
