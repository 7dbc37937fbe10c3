// The stations of a made-up Toulouse. They follow its districts, and none is a real one.
import { Random } from '../../shared/random.ts';

export interface Station {
  station_id: string;
  name: string;
  address: string;
  capacity: number;
  lat: number;
  lon: number;
  /** From -1, where people live, to 1, where they work. */
  pull: number;
  /** The share of its docks that hold a bike, at half tide. */
  level: number;
}

const districts: [name: string, lat: number, lon: number, meters: number, stations: number, pull: number][] = [
  ['Capitole', 43.6045, 1.4445, 400, 9, 1],
  ['Carmes', 43.5968, 1.446, 330, 7, 0.7],
  ['Compans', 43.6105, 1.434, 380, 8, 0.9],
  ['Matabiau', 43.6108, 1.4505, 330, 7, -0.7],
  ['Saint-Aubin', 43.6025, 1.4555, 360, 7, 0.6],
  ['Saint-Cyprien', 43.5968, 1.4285, 450, 9, -0.5],
  ["Patte d'Oie", 43.5965, 1.4165, 500, 7, -0.8],
  ['Purpan', 43.606, 1.4035, 450, 5, 0.9],
  ['Croix de Pierre', 43.5855, 1.4235, 480, 7, -0.8],
  ['Saint-Michel', 43.5865, 1.4485, 480, 8, -0.6],
  ['Rangueil', 43.576, 1.4615, 650, 9, 0.9],
  ['Demoiselles', 43.5885, 1.463, 500, 7, -0.7],
  ['Côte Pavée', 43.5965, 1.4715, 600, 7, -1],
  ['Jolimont', 43.6125, 1.4665, 600, 8, -1],
  ['Bonnefoy', 43.6205, 1.4525, 500, 7, -0.8],
  ['Minimes', 43.621, 1.4365, 600, 9, -0.9],
  ['Sept Deniers', 43.6175, 1.42, 480, 6, -0.6],
];

const spots = ['Centre', 'Marché', 'Église', 'Écoles', 'Poste', 'Jardin', 'Piscine', 'Théâtre', 'Lycée'];
const streets = ['rue des Violettes', 'rue du Pastel', 'allée des Platanes', 'rue des Briquetiers', 'avenue du Midi'];

const metersPerDegree = { lat: 111_200, lon: 80_500 };
const goldenAngle = 2.4;

export function buildStations(): Station[] {
  const random = new Random(31);
  let id = 0;
  return districts.flatMap(([district, lat, lon, meters, count, pull]) =>
    spots.slice(0, count).map((spot, index) => {
      // A sunflower's spiral spaces them evenly.
      const away = meters * Math.sqrt((index + 0.3) / count);
      const angle = index * goldenAngle + random.between(0, 0.5);
      id += 1;
      return {
        station_id: String(id),
        name: `${district} ${spot}`,
        address: `${1 + random.below(90)} ${streets[random.below(streets.length)]}`,
        capacity: 14 + random.below(18),
        lat: Number((lat + (away * Math.sin(angle)) / metersPerDegree.lat).toFixed(6)),
        lon: Number((lon + (away * Math.cos(angle)) / metersPerDegree.lon).toFixed(6)),
        pull: pull * random.between(0.6, 1.1),
        // A few are on a slope: bikes roll away from the top, and gather at the foot.
        level: id % 23 === 0 ? -0.4 : id % 23 === 12 ? 1.4 : random.between(0.35, 0.65),
      };
    }),
  );
}
