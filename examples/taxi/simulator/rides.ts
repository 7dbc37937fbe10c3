// Rides in the form of the New York fare file: in no time order, and with its kinds of dirt.
import { Random } from '../../shared/random.ts';

export const header =
  'key,fare_amount,pickup_datetime,pickup_longitude,pickup_latitude,dropoff_longitude,dropoff_latitude,passenger_count\n';

interface Place {
  lat: number;
  lon: number;
}

const area = (lat: number, lon: number, meters: number, weight: number) => ({ lat, lon, meters, weight });

const areas = [
  area(40.7505, -73.9925, 300, 12), // Penn Station
  area(40.7535, -73.9765, 300, 13), // Grand Central
  area(40.7595, -73.9855, 300, 11), // Times Square
  area(40.7715, -73.9605, 400, 12), // Upper East Side
  area(40.7815, -73.978, 350, 9), // Upper West Side
  area(40.7365, -73.99, 350, 10), // Union Square
  area(40.7255, -74.001, 350, 8), // SoHo
  area(40.708, -74.0095, 250, 5), // Financial District
  area(40.808, -73.95, 450, 2), // Harlem
  area(40.714, -73.957, 350, 2), // Williamsburg
  area(40.69, -73.987, 400, 1.5), // Downtown Brooklyn
  area(40.7735, -73.8715, 80, 3), // LaGuardia
  area(40.6455, -73.7845, 80, 2), // JFK
];

const weighted = (weights: number[], first: number) => weights.map((weight, at) => ({ value: first + at, weight }));

const weekdayHours = weighted([5, 3, 2, 1, 1, 2, 5, 9, 11, 11, 9, 9, 10, 10, 10, 9, 8, 10, 13, 14, 13, 13, 12, 9], 0);
const weekendHours = weighted([13, 12, 10, 7, 4, 2, 2, 3, 4, 6, 8, 9, 9, 10, 10, 10, 9, 10, 11, 12, 10, 9, 11, 11], 0);
const parties = weighted([69, 15, 4, 2, 7, 2], 1);

const dayMs = 86_400_000;
const firstDay = Date.UTC(2009, 0, 1) / dayMs;
const endDay = Date.UTC(2015, 6, 1) / dayMs;
const fareRise = Date.UTC(2012, 8, 4);

/** The same numbers always give the same lines. */
export function rideLines(first: number, count: number): string {
  return Array.from({ length: count }, (_, index) => rideLine(first + index)).join('');
}

function rideLine(number: number): string {
  const random = new Random(2009, number);
  const time = pickupTime(random);
  const clock = new Date(time).toISOString().slice(0, 19).replace('T', ' ');
  let from = anyPlace(random);
  // Most rides are short: of two ends, the nearer is usually taken.
  const [one, other] = [anyPlace(random), anyPlace(random)];
  let to = random.chance(0.7) && kilometers(from, other) < kilometers(from, one) ? other : one;
  const [start, perKilometer] = time < fareRise ? [3.7, 1.7] : [4.2, 2.1];
  let fare = start + perKilometer * kilometers(from, to) * random.between(0.85, 1.3);
  let passengers = random.pick(parties).value;

  const dirt = random.next();
  if (dirt > 0.999 && dirt <= 0.9995 && number > 0) return rideLine(number - 1);
  if (dirt < 0.014) from = to = { lat: 0, lon: 0 };
  else if (dirt < 0.017) to = { lat: 0, lon: 0 };
  else if (dirt < 0.018) from = { lat: from.lon, lon: from.lat };
  else if (dirt < 0.0185) from = { ...from, lat: from.lat * 10 };
  else if (dirt < 0.019) fare = -fare;
  else if (dirt < 0.023) passengers = 0;
  const ends = [from.lon, from.lat, to.lon, to.lat].map((degrees) => (degrees === 0 ? '0' : degrees.toFixed(6)));
  if (dirt > 0.9995) ends.fill('', 2);
  const key = `${clock}.${String(number).padStart(7, '0')}`;
  return `${key},${fare.toFixed(1)},${clock} UTC,${ends.join(',')},${passengers}\n`;
}

function pickupTime(random: Random): number {
  for (;;) {
    const day = firstDay + random.below(endDay - firstDay);
    // Spring and autumn are the busy seasons.
    if (!random.chance(0.87 - 0.13 * Math.cos((4 * Math.PI * (day - firstDay - 20)) / 365.25))) continue;
    const hours = [0, 6].includes(new Date(day * dayMs).getUTCDay()) ? weekendHours : weekdayHours;
    return day * dayMs + random.pick(hours).value * 3_600_000 + random.below(3600) * 1000;
  }
}

function anyPlace(random: Random): Place {
  const { lat, lon, meters } = random.pick(areas);
  return { lat: random.gaussian(lat, meters / 111_200), lon: random.gaussian(lon, meters / 84_300) };
}

function kilometers(from: Place, to: Place): number {
  return Math.hypot((from.lat - to.lat) * 111.2, (from.lon - to.lon) * 84.3);
}
