import { fileURLToPath } from 'node:url';

/** The build puts the page beside the command. */
export const pageFolder = fileURLToPath(new URL('../web', import.meta.url));

export const examplesFolder = fileURLToPath(new URL('../../examples', import.meta.url));
