import { Random } from '../../shared/random.ts';
import { families } from './species.ts';

export interface Sighting {
  id: number;
  name: string;
  family: string;
  lat: number;
  lon: number;
  /** Milliseconds since the epoch. */
  timestamp: number;
}

/** A click then finds a bird within 50 m about nine times in ten. */
const perSecond = 400;
const flockSize = 1000;
const reshuffleSeconds = 120;

/** The array of birds, in flocks. Were birds shuffled one by one, no species would ever gain on another. */
const flocks = Object.entries(families)
  .flatMap(([family, species]) =>
    Object.entries(species).flatMap(([name, count]) => Array.from({ length: count }, () => ({ name, family }))),
  )
  .map((flock, index) => ({ ...flock, firstId: index * flockSize }));

const birds = flocks.length * flockSize;

/** The sightings that arrive in a second since the epoch. They depend on nothing but the seed and that second. */
export function sightingsIn(seed: number, second: number): Sighting[] {
  const order = new Random(seed, 0, Math.floor(second / reshuffleSeconds)).shuffled(flocks);
  const random = new Random(seed, 1, second);
  const sightings: Sighting[] = [];
  while (sightings.length < perSecond) {
    const index = Math.floor(random.gaussian(birds / 2, birds / 6));
    const flock = order[Math.floor(index / flockSize)];
    if (!flock) continue;
    const arrival = 1000 * (second + sightings.length / perSecond);
    sightings.push({
      id: flock.firstId + (index % flockSize),
      name: flock.name,
      family: flock.family,
      lat: Math.round(random.between(40.764145, 40.80041) * 1e6) / 1e6,
      lon: Math.round(random.between(-73.981419, -73.949232) * 1e6) / 1e6,
      timestamp: Math.round(arrival - Math.max(0, random.gaussian(1000, 400))),
    });
  }
  return sightings;
}
