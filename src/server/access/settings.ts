// Who may use a server, as its environment and its options say.
import { FreshetError } from '../../error.ts';
import type { Logger } from '../../log.ts';
import { isLoopback } from './loopback.ts';

export const tokenVariables = { admin: 'FRESHET_TOKEN', read: 'FRESHET_READ_TOKEN', write: 'FRESHET_WRITE_TOKEN' };

export type Role = keyof typeof tokenVariables;

export interface Token {
  role: Role;
  secret: string;
}

export interface Access {
  /** Without any, each program on this machine may do everything. */
  tokens: Token[];
  /** The other origins whose pages may call the API. */
  origins: string[];
}

/** What a caller is told about itself. */
export interface Standing {
  /** Absent for a stranger. */
  role?: Role;
  /** The role comes from a token, which a server without any does not ask for. */
  signedIn: boolean;
}

const advisedLength = 16;
const makeOne = 'Make one with: openssl rand -hex 32';

/** No message here quotes a token. */
export function tokensIn(env: Record<string, string | undefined>, log: Logger): Token[] {
  const tokens: Token[] = [];
  for (const [role, variable] of Object.entries(tokenVariables) as [Role, string][]) {
    // A secret that comes from a file often ends in a newline.
    const secret = env[variable]?.trim();
    if (!secret) continue;
    if (!/^[!-~]+$/.test(secret))
      throw new FreshetError('usage', `${variable} holds a space or a character outside ASCII`, { hint: makeOne });
    const twin = tokens.find((token) => token.secret === secret);
    if (twin) {
      const hint = `Each needs a value of its own. ${makeOne}`;
      throw new FreshetError('usage', `${variable} is the same as ${tokenVariables[twin.role]}`, { hint });
    }
    if (secret.length < advisedLength) log.warn(`${variable} is short enough to be guessed. ${makeOne}`);
    tokens.push({ role, secret });
  }
  return tokens;
}

export function requireTokensOn(host: string, { tokens }: Access): void {
  if (isLoopback(host) || tokens.length > 0) return;
  throw new FreshetError('usage', `cannot listen on "${host}" without a token: only loopback is served without one`, {
    hint: `Set FRESHET_TOKEN (everything), FRESHET_READ_TOKEN or FRESHET_WRITE_TOKEN. ${makeOne}`,
  });
}
