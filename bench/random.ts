// Seeded random numbers as SQL. Each is a pure function of its key and of the name of the draw.
import { literal } from '../src/sql/quote.ts';

/** A whole number from 0 to `bound` - 1. */
export function below(bound: number, key: string, draw: string): string {
  return `(hash(xor(hash(${key}), hash(${literal(draw)}))) % ${bound})::BIGINT`;
}

/** A number strictly between 0 and 1. */
export function uniform(key: string, draw: string): string {
  return `((${below(2 ** 32, key, draw)} + 0.5::DOUBLE) / ${2 ** 32})`;
}

/** A whole number from 0 to `bound` - 1, bell-shaped around the middle. The tails past three deviations wrap. */
export function gaussianBelow(bound: number, key: string, draw: string): string {
  const normal = `sqrt(-2 * ln(${uniform(key, `${draw} radius`)})) * cos(2 * pi() * ${uniform(key, `${draw} angle`)})`;
  return `(floor(${bound} * (1.5 + ${normal} / 6))::BIGINT % ${bound})`;
}
