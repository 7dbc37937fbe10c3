import type { Kinds } from './kind.ts';
import { logKind } from './log.tsx';
import { numberKind } from './number.tsx';
import { tableKind } from './table-panel.tsx';

export const kinds: Kinds = { number: numberKind, table: tableKind, log: logKind };
