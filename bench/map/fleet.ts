// The project that the map benchmark serves, and the vehicles that move on its map.

export const files = {
  'pipeline.sql': `
CREATE TABLE vehicles (id INTEGER PRIMARY KEY, fleet VARCHAR, lat DOUBLE, lon DOUBLE, speed INTEGER);
`,
  'dashboards/map.yaml': `
panels:
  - { type: map, title: Vehicles, from: vehicles, size: speed, color: fleet, details: [id], width: 12, height: 7 }
`,
};

export type Vehicle = { id: number; fleet: string; lat: number; lon: number; speed: number };

const fleets = ['Bus', 'Taxi', 'Truck', 'Van', 'Scooter'];

/** Where a vehicle is after some moves: on a spiral around the middle of Europe, a little further along each time. */
export function vehicleAt(id: number, count: number, move: number): Vehicle {
  const away = 8 * Math.sqrt((id + 0.5) / count);
  const angle = id * 2.39996 + move * 0.01;
  return {
    id,
    fleet: fleets[id % fleets.length] as string,
    lat: Number((49 + away * Math.sin(angle)).toFixed(6)),
    lon: Number((12 + 1.5 * away * Math.cos(angle)).toFixed(6)),
    speed: (id * 7 + move * 13) % 120,
  };
}

/** Those that move in one second. They lie all over the map's records, which is the dearest case to upload. */
export function movesIn(second: number, count: number, moving: number): Vehicle[] {
  const stride = Math.floor(count / moving);
  return Array.from({ length: moving }, (_, index) => vehicleAt(index * stride + (second % stride), count, second));
}
