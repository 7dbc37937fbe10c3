// How one mark lies in the array that the graphics card reads: four integers, then three floats.

/** The first four words are x and y twice: a point, a cell's north-west and south-east, or a route's ends. */
export const SIZE = 4;
export const COLOR = 5;
export const CHOSEN = 6;
export const WORDS = 7;
/** Stands for NULL, since shaders need not know NaN. */
export const MISSING = -3e38;
