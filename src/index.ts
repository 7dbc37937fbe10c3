export type * from './api.ts';
export { check, open } from './engine/open.ts';
export { type Fault, FreshetError } from './error.ts';
export type { Batch, Receipt } from './formats/batch.ts';
export type { Diagnostic } from './project/diagnostic.ts';
