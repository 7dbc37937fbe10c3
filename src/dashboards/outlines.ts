import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { digestOf } from '../digest.ts';
import { messageOf } from '../error.ts';
import { objectsIn } from '../sql/ast.ts';
import type { Notes } from './roles.ts';

/** Where the server has them, relative to the page. */
export const outlinesPath = 'api/v1/outlines/';
const mostBytes = 32 * 2 ** 20;
const outside = {
  fault: "is outside the project's folder",
  hint: 'copy it there; what a map draws is served to browsers',
};

/** The GeoJSON files that a project's dashboards name. Only what is read and checked here is ever served. */
export class Outlines {
  /** Each FeatureCollection, by a name that changes with it. */
  readonly texts = new Map<string, string>();
  /** Also those that are missing or wrong, since mending one is an edit. */
  readonly paths = new Set<string>();
  readonly #directory: string;

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** The URL of a file, or nothing after noting its mistake. */
  add(file: string, notes: Notes): string | undefined {
    const path = resolve(this.#directory, file);
    const inside = holds(this.#directory, path);
    if (inside) this.paths.add(path);
    const outcome = inside ? read(path, this.#directory) : outside;
    if (typeof outcome !== 'string') {
      notes.value(['outlines'], `"${file}" ${outcome.fault}`, outcome.hint);
      return undefined;
    }
    const name = `${digestOf(outcome)}.geojson`;
    this.texts.set(name, outcome);
    return `${outlinesPath}${name}`;
  }
}

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function read(path: string, directory: string): string | { fault: string; hint: string } {
  const hint = "name a GeoJSON FeatureCollection, by its path from the project's folder";
  let collection: { type?: unknown; features?: unknown } | null;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return { fault: stats ? 'is not a file' : 'does not exist', hint };
    if (!holds(realpathSync(directory), realpathSync(path))) return outside;
    if (stats.size > mostBytes)
      return { fault: `is larger than ${mostBytes / 2 ** 20} MiB`, hint: 'simplify its shapes, as mapshaper does' };
    collection = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    // The parser's message would quote a file that may be anything.
    return { fault: error instanceof SyntaxError ? 'is not JSON' : `cannot be read: ${messageOf(error)}`, hint };
  }
  if (collection?.type !== 'FeatureCollection' || !Array.isArray(collection.features))
    return { fault: 'is not a FeatureCollection', hint };
  if (isProjected(collection.features))
    return { fault: 'has coordinates that are not degrees', hint: 'convert it to WGS 84, longitude first' };
  return JSON.stringify(collection);
}

/** Told by the first position. */
function isProjected(features: unknown[]): boolean {
  for (const { coordinates } of objectsIn(features)) {
    if (!Array.isArray(coordinates)) continue;
    const [lon, lat] = coordinates.flat(3);
    return Math.abs(lon) > 360 || Math.abs(lat) > 90;
  }
  return false;
}
