import type { Freshet } from '../api.ts';
import { openSite, type Site, type SiteOptions } from './site.ts';

export interface ServeOptions extends Omit<SiteOptions, 'ports'> {
  port: number;
  /** With a slash at each end. */
  basePath?: string;
}

export interface Server extends Pick<Site, 'close'> {
  url: string;
}

/** Serves one project. */
export async function serve(freshet: Freshet, { port, basePath = '/', ...options }: ServeOptions): Promise<Server> {
  const site = await openSite({ ...options, ports: [port] });
  try {
    await site.add(basePath, Promise.resolve({ freshet }));
  } catch (error) {
    await site.close();
    throw error;
  }
  return { url: basePath === '/' ? site.origin : `${site.origin}${basePath}`, close: site.close };
}
