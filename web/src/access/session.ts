import type { Standing } from '../../../src/server/access/settings.ts';

const url = 'api/v1/session';

/** A server that does not answer is left to the page, which says so and keeps trying. */
export async function needsSignIn(): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(10_000) });
    return response.ok && !((await response.json()) as Standing).role;
  } catch {
    return false;
  }
}

/** Resolves to why it did not work, if it did not. */
export async function signIn(token: string): Promise<string | undefined> {
  const invalid = 'This token is not valid.';
  // No header could carry it.
  if (!/^[!-~]+$/.test(token)) return invalid;
  const headers = { authorization: `Bearer ${token}` };
  try {
    const { role }: Standing = await answerOf(await fetch(url, { headers }));
    if (!role) return invalid;
    if (role === 'write') return 'This token only adds rows. Use one that can read.';
    await answerOf(await fetch(url, { method: 'POST', headers }));
  } catch (error) {
    return error instanceof TypeError ? 'Freshet is not answering.' : (error as Error).message;
  }
  return (await needsSignIn()) ? 'The token is right, but this browser did not keep the cookie.' : undefined;
}

async function answerOf(response: Response): Promise<Standing> {
  const answer = await response.json().catch(() => ({ detail: `status ${response.status}` }));
  if (response.ok) return answer;
  throw new Error(`The server refused: ${answer.detail}. ${answer.hint ?? ''}`);
}

/** Loading the page again drops its rows and its socket. */
export async function signOut(): Promise<void> {
  await fetch(url, { method: 'DELETE' });
  location.reload();
}
