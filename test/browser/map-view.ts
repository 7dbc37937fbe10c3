// Finds places on a map from the outside: by its pixels, and by what a click on it reports.
import { expect, panel } from './visit.ts';

const mercator = (lat) => Math.asinh(Math.tan((lat * Math.PI) / 180));

export function canvasOf(page, title) {
  return panel(page, title).locator('canvas');
}

/** Clicks a pixel of a map that has `pick: { lat: lat, lon: lon }`, and gives the place that the URL then holds. */
export async function pickAt(canvas, position) {
  const page = canvas.page();
  const before = page.url();
  await canvas.click({ position });
  await expect(page).not.toHaveURL(before);
  const search = new URL(page.url()).searchParams;
  return { lat: Number(search.get('lat')), lon: Number(search.get('lon')) };
}

/** A function from a place to its pixel, worked out from two clicks. It owes nothing to the code that draws marks. */
export async function projectionOf(canvas) {
  const [near, far] = [
    { x: 200, y: 8 },
    { x: 640, y: 300 },
  ];
  const [one, other] = [await pickAt(canvas, far), await pickAt(canvas, near)];
  const east = (lon) => (((lon - other.lon + 540) % 360) - 180) / ((one.lon - other.lon + 360) % 360);
  const south = (lat) => (mercator(lat) - mercator(other.lat)) / (mercator(one.lat) - mercator(other.lat));
  return ({ lat, lon }) => ({ x: near.x + east(lon) * (far.x - near.x), y: near.y + south(lat) * (far.y - near.y) });
}

/** For each pixel, which of the page's CSS variables (or `#rrggbb` colours) is nearest to what the screen shows. */
async function colorsAt(canvas, pixels, candidates) {
  const page = canvas.page();
  const png = await page.screenshot({ clip: await canvas.boundingBox() });
  return page.evaluate(
    async ([base64, pixels, candidates]) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
      const read = ({ x, y }) => [...context.getImageData(x, y, 1, 1).data];
      context.drawImage(image, 0, 0);
      const shown = pixels.map(read);
      const known = candidates.map((name) => {
        context.fillStyle = getComputedStyle(document.documentElement).getPropertyValue(name) || name;
        context.fillRect(0, 0, 1, 1);
        return read({ x: 0, y: 0 });
      });
      return shown.map((color) => {
        const away = known.map((other) => Math.hypot(...color.map((channel, at) => channel - other[at])));
        return candidates[away.indexOf(Math.min(...away))];
      });
    },
    [png.toString('base64'), pixels, candidates],
  );
}

export function expectColors(canvas, pixels, colors, others = []) {
  const candidates = [...new Set([...colors, ...others, '--map-land'])];
  return expect.poll(() => colorsAt(canvas, pixels, candidates)).toEqual(colors);
}

/** The exact values that the hover shows. */
export function detailsOf(page) {
  return page.locator('.map-details data').evaluateAll((values) => values.map(({ value }) => value));
}

export async function expectDetails(canvas, position, values) {
  await canvas.hover({ position });
  await expect.poll(() => detailsOf(canvas.page())).toEqual(values.map(String));
}
