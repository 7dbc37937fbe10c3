import { fileURLToPath } from 'node:url';

export const examplesFolder = fileURLToPath(new URL('../../examples', import.meta.url));
