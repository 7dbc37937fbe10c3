/** Lets a page run and load only what this server sends, and fetch from `origins` too. */
export function contentPolicy(origins: string[] = []): string {
  const strict = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  return origins.length > 0 ? `${strict}; connect-src 'self' ${origins.join(' ')}` : strict;
}

export const securityHeaders = {
  'content-security-policy': contentPolicy(),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  // OpenStreetMap refuses requests for tiles that have no Referer. It gets the origin, and no path or control value.
  'referrer-policy': 'strict-origin-when-cross-origin',
  'x-content-type-options': 'nosniff',
};
