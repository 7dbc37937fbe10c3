import { beforeAll } from 'vitest';
import { canvasOf, detailsOf, expectColors, expectDetails, pickAt, projectionOf } from './map-view.ts';
import { serveTiles, tileColor } from './tiles.ts';
import { expect, expectAccessible, panel, screenshots, sharedProject, shownRows, test } from './visit.ts';

const tiles = await serveTiles();
const markup = '<img src=x onerror=alert(1)>';
const pick = 'pick: { lat: lat, lon: lon }';
const board = (map, ...others) =>
  `panels:\n${[`type: map, title: Map, width: 8, height: 4, ${map}`, ...others].map((keys) => `  - { ${keys} }\n`).join('')}`;
const lake = [
  [2.36, 48.852],
  [2.37, 48.852],
  [2.37, 48.858],
  [2.36, 48.858],
  [2.36, 48.852],
];

const project = sharedProject(
  {
    'pipeline.sql': `
      CREATE TABLE docks (name VARCHAR PRIMARY KEY, owner VARCHAR, lat DOUBLE, lon DOUBLE, bikes INTEGER);
      CREATE TABLE boats (name VARCHAR PRIMARY KEY, lat DOUBLE, lon DOUBLE, sunk BOOLEAN DEFAULT false);
      CREATE TABLE cities (name VARCHAR PRIMARY KEY, lat DOUBLE, lon DOUBLE);
      CREATE VIEW afloat AS SELECT name, lat, lon FROM boats WHERE NOT sunk;
      CREATE VIEW cells AS
        SELECT geohash(lat, lon, 6) AS cell, geohash_center(cell).lat AS y, geohash_center(cell).lon AS x,
          sum(bikes)::INTEGER AS bikes
        FROM docks WHERE lat IS NOT NULL GROUP BY cell;
      CREATE VIEW trips AS
        SELECT a.name AS origin, b.name AS target, a.lat AS a_lat, a.lon AS a_lon, b.lat AS b_lat, b.lon AS b_lon, a.bikes
        FROM docks a JOIN docks b ON a.name <> b.name WHERE a.owner = 'City' AND b.owner = 'City';
      CREATE QUERY near(lat DOUBLE, lon DOUBLE) AS
        SELECT name FROM docks WHERE distance_m(lat, lon, $lat, $lon) <= 300;`,
    'lake.geojson': JSON.stringify({
      type: 'FeatureCollection',
      features: [
        { type: 'Feature', properties: { kind: 'water' }, geometry: { type: 'Polygon', coordinates: [lake] } },
      ],
    }),
    'dashboards/points.yaml': board(
      `from: docks, size: bikes, color: owner, details: [name], outlines: lake.geojson, ${pick}`,
    ),
    'dashboards/click.yaml': board(
      'from: docks, details: [name], click: { dock: name }, pick: { lat: lat, lon: lon, meters: 300 }',
      'type: table, title: Near, from: near, width: 4, height: 4',
    ),
    'dashboards/cells.yaml': board(`from: cells, cell: cell, color: bikes, details: [cell], ${pick}`),
    'dashboards/routes.yaml': board(
      `from: trips, start: [a_lat, a_lon], end: [b_lat, b_lon], size: bikes, details: [origin, target], ${pick}`,
    ),
    'dashboards/boats.yaml': board(`from: afloat, ${pick}`),
    'dashboards/world.yaml': board(`from: cities, ${pick}`),
    'dashboards/asked.yaml': board(
      `from: docks, streets: { url: '${tiles.url}/{z}/{x}/{y}.png', attribution: '${markup}', shown: false }`,
    ),
    'dashboards/streets.yaml': board(`from: docks, streets: '${tiles.url}/{z}/{x}/{y}.png'`),
    'dashboards/lost.yaml': board(`from: docks, streets: '${tiles.url}/none/{z}/{x}/{y}.png'`),
  },
  '--base-path',
  '/city/',
);

beforeAll(async () => {
  await project.push('docks', [
    { name: 'Opéra', owner: 'City', lat: 48.872, lon: 2.3316, bikes: 40 },
    { name: 'Nation', owner: 'City', lat: 48.8484, lon: 2.3959, bikes: 10 },
    { name: markup, owner: markup, lat: 48.8462, lon: 2.3372, bikes: 25 },
    { name: 'Depot', owner: 'Depot', lat: null, lon: null, bikes: 3 },
  ]);
  await project.push('cities', [
    { name: 'Suva', lat: -18.14, lon: 178.44 },
    { name: 'Apia', lat: -13.83, lon: -171.76 },
    { name: 'Alice Springs', lat: -23.7, lon: 133.88 },
  ]);
  return tiles.close;
});

async function open(page, name, caption) {
  await page.goto(`${project.url}?page=${name}`);
  await expect(panel(page, 'Map').locator('caption')).toHaveText(caption);
  return canvasOf(page, 'Map');
}

const placedDocks = async () => (await project.read('views/docks?order=name')).filter(({ lat }) => lat !== null);
const moved = ({ x, y }, right, down) => ({ x: x + right, y: y + down });

test('points have the places, colours, sizes and details of their rows, over the outlines', async ({ page }) => {
  const canvas = await open(page, 'points', '3 points');
  const docks = await placedDocks();
  const pixelOf = await projectionOf(canvas);
  const pixels = docks.map(pixelOf);
  const legend = await page
    .locator('.map-swatches li')
    .evaluateAll((items) => items.map((item) => [item.textContent, /--[\w-]+/.exec(item.innerHTML)[0]]));
  expect(legend.map(([owner]) => owner).sort()).toEqual([markup, 'City']);
  const colors = docks.map(({ owner }) => new Map(legend).get(owner));
  expect(new Set(colors).size).toBe(2);
  await expectColors(canvas, [...pixels, pixelOf({ lat: 48.855, lon: 2.365 })], [...colors, '--map-water']);

  // The legend's greatest circle is for 40, and a circle's area follows its size.
  const greatest = page.locator('.map-sizes li').last();
  await expect(greatest).toHaveText('40');
  const { width } = await greatest.locator('i').boundingBox();
  const rims = (beyond) =>
    docks.map(({ bikes }, at) => moved(pixels[at], (width / 2) * Math.sqrt(bikes / 40) + beyond, 0));
  await expectColors(canvas, [...rims(-2), ...rims(2)], [...colors, ...colors.map(() => '--map-land')]);

  for (const [at, { name, bikes, owner }] of docks.entries())
    await expectDetails(canvas, pixels[at], [name, bikes, owner]);
  expect((await shownRows(panel(page, 'Map'))).sort()).toEqual(
    docks.map(({ name, bikes, owner, lat, lon }) => [name, bikes, owner, lat, lon].map(String)).sort(),
  );
  await expect(page.getByText('1 row has no place')).toBeVisible();
  await expectDetails(canvas, pixels[0], [markup, 25, markup]);
  await expect(page.locator('.map img')).toHaveCount(0);
  await expectAccessible(page);
  await screenshots(page, 'map');

  await expectDetails(canvas, moved(pixels[0], 60, -60), []);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectColors(canvas, [pixels[0], moved(pixels[0], 60, -60)], [colors[0], '--map-land'], ['#f6f6f4']);
});

test('a click chooses a mark and picks a place, with a circle of its reach', async ({ page }) => {
  const canvas = await open(page, 'click', '3 points');
  const pixelOf = await projectionOf(canvas);
  const nation = { lat: 48.8484, lon: 2.3959 };
  const chosen = () => new URL(page.url()).searchParams.get('dock');
  const picked = await pickAt(canvas, pixelOf(nation));
  expect(picked.lat).toBeCloseTo(nation.lat, 3);
  expect(picked.lon).toBeCloseTo(nation.lon, 3);
  expect(chosen()).toBe('Nation');
  await expect.poll(() => shownRows(panel(page, 'Near'))).toEqual([['Nation']]);
  await pickAt(canvas, moved(pixelOf(nation), 2, 0));
  expect(chosen()).toBeNull();

  // The URL alone brings the circle back.
  await page.goto(`${project.url}?page=click&lat=48.86&lon=2.36`);
  const north = (meters) => pixelOf({ lat: 48.86 + meters / 111_195, lon: 2.36 });
  const wash = '#e0e0df';
  await expectColors(canvas, [0, 250, -250, 350, -350].map(north), ['--text', wash, wash, '--map-land', '--map-land']);

  await page.getByRole('button', { name: 'Zoom in' }).focus();
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Enter');
  await expect(page).not.toHaveURL(/lat=48\.86&/);
  const { lat, lon } = Object.fromEntries(new URL(page.url()).searchParams);
  const { x, y } = pixelOf({ lat: Number(lat), lon: Number(lon) });
  const { width, height } = await canvas.boundingBox();
  expect(Math.hypot(x - width / 2, y - height / 2)).toBeLessThan(2);
});

test('cells cover their geohashes, coloured along the legend', async ({ page }) => {
  const canvas = await open(page, 'cells', '3 cells');
  const pixelOf = await projectionOf(canvas);
  const cells = await project.read('views/cells?order=bikes');
  await expect(page.locator('.map-ramp span')).toHaveText(['10', '25', '40']);
  // The scale's first, middle and last stops, at 72% over the land.
  const colors = ['#98d3d3', '#649dce', '#5e6796'];
  // Six letters give a cell of 360 / 2^15 by 180 / 2^15 degrees.
  const corners = (share) =>
    cells.map(({ x, y }) => pixelOf({ lat: y + (share * 90) / 2 ** 15, lon: x - (share * 180) / 2 ** 15 }));
  const land = cells.map(() => '--map-land');
  await expectColors(canvas, [-0.85, 0.85, -1.15, 1.15].flatMap(corners), [...colors, ...colors, ...land, ...land]);
  for (const [at, { cell, bikes }] of cells.entries()) await expectDetails(canvas, corners(0.5)[at], [cell, bikes]);
});

test('a route and its way back bow to their own sides', async ({ page }) => {
  const canvas = await open(page, 'routes', '2 routes');
  const pixelOf = await projectionOf(canvas);
  for (const { origin, target, bikes, a_lat, a_lon, b_lat, b_lon } of await project.read('views/trips')) {
    const [from, to] = [pixelOf({ lat: a_lat, lon: a_lon }), pixelOf({ lat: b_lat, lon: b_lon })];
    const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    const apex = moved(middle, 0.16 * (from.y - to.y), 0.16 * (to.x - from.x));
    await expectDetails(canvas, middle, []);
    if (bikes === 40) await expectColors(canvas, [apex, middle], ['--series-0', '--map-land']);
    await expectDetails(canvas, apex, [origin, target, bikes]);
  }
});

test('marks move, come and go, and neither that nor a restart moves the map', async ({ page, problems }) => {
  const canvas = await open(page, 'boats', '0 points');
  const [ann, bob] = [
    { name: 'Ann', lat: 54, lon: 10 },
    { name: 'Bob', lat: 54.02, lon: 10.05 },
  ];
  await project.push('boats', [ann, bob]);
  const caption = panel(page, 'Map').locator('caption');
  await expect(caption).toHaveText('2 points');
  const scale = page.locator('.maplibregl-ctrl-scale');
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const fitted = await scale.textContent();
  await page.getByRole('button', { name: 'Zoom out' }).click();
  await expect(scale).not.toHaveText(fitted);
  const pixelOf = await projectionOf(canvas);
  await expectDetails(canvas, pixelOf(ann), ['Ann']);

  const sailed = { ...bob, lat: 54.005 };
  await project.push('boats', [{ ...ann, sunk: true }, sailed, { name: 'Cy', lat: 40, lon: -30 }]);
  await expect.poll(() => detailsOf(page)).toEqual([]);
  await expectColors(canvas, [ann, bob, sailed].map(pixelOf), ['--map-land', '--map-land', '--series-0']);

  await project.stop();
  await project.start();
  await project.push('boats', [ann]);
  await expect(caption).toHaveText('3 points');
  problems.splice(0, problems.length, ...problems.filter((problem) => !/WebSocket|ERR_CONNECTION|503/.test(problem)));
  await expectDetails(canvas, pixelOf(sailed), ['Bob']);
  expect((await projectionOf(canvas))(ann)).toEqual(pixelOf(ann));

  // With every mark out of sight, the map stays and offers to follow.
  await project.push('boats', [
    { ...ann, sunk: true },
    { ...bob, sunk: true },
  ]);
  const follow = page.getByRole('button', { name: 'Go to the point' });
  await follow.click();
  await expect(follow).toBeHidden();
  await expectDetails(canvas, (await projectionOf(canvas))({ lat: 40, lon: -30 }), ['Cy']);
});

test('the bundled countries lie under marks on both sides of the date line, also after WebGL is lost', async ({
  page,
}) => {
  const canvas = await open(page, 'world', '3 points');
  const pixelOf = await projectionOf(canvas);
  const cities = await project.read('views/cities');
  const pixels = [...cities, { lat: -25, lon: 143 }, { lat: -30, lon: 160 }].map(pixelOf);
  const colors = ['--series-0', '--series-0', '--series-0', '--map-land', '--map-water'];
  await expectColors(canvas, pixels, colors);
  await canvas.evaluate(async (element) => {
    const extension = element.getContext('webgl2').getExtension('WEBGL_lose_context');
    const next = (type) => new Promise((resolve) => element.addEventListener(type, () => setTimeout(resolve)));
    extension.loseContext();
    await next('webglcontextlost');
    extension.restoreContext();
    await next('webglcontextrestored');
  });
  await expectColors(canvas, pixels, colors);
  for (const city of cities) await expectDetails(canvas, pixelOf(city), [city.name]);
});

test('street tiles are fetched after a click or by a setting, and never before', async ({ page, problems }) => {
  const spot = [{ x: 200, y: 150 }];
  const canvas = await open(page, 'asked', '3 points');
  await expectColors(canvas, spot, ['--map-land'], [tileColor]);
  expect(tiles.requests).toEqual([]);
  const button = page.getByRole('button', { name: 'Street map' });
  await page.getByRole('button', { name: 'Show streets' }).click();
  await expect(button).toHaveAttribute('aria-pressed', 'true');
  await expectColors(canvas, spot, [tileColor]);
  await expect(page.locator('.map-notes').getByText(markup)).toBeVisible();
  // Each is a tile of Paris, and its server learns no more of the page than its origin.
  for (const { path, referer } of tiles.requests) {
    const [z, x, y] = path.match(/\d+/g).map(Number);
    expect([x / 2 ** z, y / 2 ** z]).toEqual([expect.closeTo(0.5065, 2), expect.closeTo(0.344, 2)]);
    expect(referer).toBe(new URL('/', project.url).href);
  }
  await button.click();
  await expectColors(canvas, spot, ['--map-land'], [tileColor]);

  await expectColors(await open(page, 'streets', '3 points'), spot, [tileColor]);
  await open(page, 'lost', '3 points');
  await expect(page.getByText('Some street tiles could not be loaded')).toBeVisible();
  await page.close();
  expect(problems.splice(0).filter((problem) => !problem.includes('503'))).toEqual([]);
});

test('without WebGL, the panel says what it needs', async ({ page }) => {
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (type, ...rest) {
      return type.startsWith('webgl') ? null : getContext.call(this, type, ...rest);
    };
  });
  await page.goto(`${project.url}?page=points`);
  await expect(panel(page, 'Map')).toContainText('A map needs WebGL 2');
});
