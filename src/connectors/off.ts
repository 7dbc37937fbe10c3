/**
 * Why a connector is off, if it is. With `url = '${NAME:-off}'` or such a `path`, a project runs where there is no
 * server or file to name.
 */
export function whyOff(options: unknown): string | undefined {
  const address = ['url', 'path'].find((name) => (options as Record<string, unknown>)[name] === 'off');
  return address && `is off, since no ${address} is set`;
}
