// The entry `freshet-sql`. Its types import no package, so that users need none to compile against it.
export type * from './api.ts';
export type { Change, Column, Row, Snapshot } from './client/messages.ts';
export type { Clock } from './clock.ts';
export { check, open } from './engine/open.ts';
export { type Fault, FreshetError, type Position } from './error.ts';
export type { Batch, Receipt } from './formats/batch.ts';
export { type ServeOptions, type Server, serve } from './library/serve.ts';
export { type WatchHandlers, watch } from './library/watch.ts';
export type { Logger } from './log.ts';
export type { Diagnostic } from './project/diagnostic.ts';
export { renderDiagnostics } from './project/render.ts';
