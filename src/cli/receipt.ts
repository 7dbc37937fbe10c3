import type { Receipt } from '../formats/batch.ts';
import { counted, grouped, oneLine, print, remark } from './terminal.ts';

const ERRORS_SHOWN = 5;

export function addReceipts(a: Receipt, b: Receipt): Receipt {
  return {
    accepted: a.accepted + b.accepted,
    rejected: a.rejected + b.rejected,
    errors: [...a.errors, ...b.errors].slice(0, ERRORS_SHOWN),
  };
}

export function printReceipt(name: string, { accepted, rejected, errors }: Receipt): void {
  print(`Added ${counted(accepted, 'row')} to ${name}, ${grouped(rejected)} rejected`);
  for (const { origin, reason } of errors.slice(0, ERRORS_SHOWN)) remark(oneLine(`${origin}: ${reason}`));
  if (rejected > 0) remark('  hint: freshet query "FROM freshet.rejects" lists every reject.');
}
