import { hash } from 'node:crypto';

/** 66 bits that stand for a text or some bytes in a position, which must be small and hold no secret. */
export function digest(data: string | Uint8Array): string {
  return hash('sha256', data, 'base64url').slice(0, digestLength);
}

export const digestLength = 11;
