import { verbatim } from './pipeline-file.ts';

const variable = 'SOURCE_URL';

/** How a pipeline names a URL. One that seems to hold a secret stays out of the project's files. */
export function addressOf(url: URL): { text: string; secret: boolean; notes: string[] } {
  const keys = [...url.searchParams.keys()];
  const secret =
    !!(url.username || url.password) || keys.some((key) => /key|token|secret|auth|sig|pass|appid/i.test(key));
  if (!secret) return { text: verbatim(url.href), secret, notes: [] };
  const note = `The URL seems to hold a secret, so it is not written down. Set ${variable} to it when you run the project.`;
  return { text: `\${${variable}:-off}`, secret, notes: [note] };
}
