import type { Dashboard, MapPanel } from './model.ts';
import type { Notes } from './roles.ts';
import type { PanelSpec } from './schema.ts';

const openStreetMap = {
  url: 'https://tile.openstreetmap.org/{z}/{x}/{y}.png',
  attribution: '© OpenStreetMap contributors',
};

export function streetsOf(spec: PanelSpec<'map'>['streets'], notes: Notes): MapPanel['streets'] {
  if (typeof spec !== 'string' && typeof spec !== 'object') return { ...openStreetMap, shown: spec ?? false };
  const { url, attribution, shown = true } = typeof spec === 'string' ? { url: spec, attribution: undefined } : spec;
  const fault = faultOf(url);
  if (fault) {
    const path = typeof spec === 'string' ? ['streets'] : ['streets', 'url'];
    notes.value(path, `a tile URL ${fault}`, `write true, or a URL in quotes such as '${openStreetMap.url}'`);
    return { ...openStreetMap, shown: false };
  }
  const { hostname } = new URL(url);
  const credit = /(^|\.)openstreetmap\.org$/.test(hostname) ? openStreetMap.attribution : hostname;
  return { url, attribution: attribution ?? credit, shown };
}

function faultOf(url: string): string | undefined {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) return 'starts with https:// or http:// and a host';
  const { hostname, username, password } = new URL(url);
  // The host goes into the content security policy, where `*`, `;` and `,` have a meaning.
  if (!/^[a-z0-9.-]+$/.test(hostname)) return 'names one host, by its name or IPv4 address';
  if (username || password || url.includes('${')) return 'is sent to each browser, so it takes no password or ${NAME}';
  return ['{z}', '{x}', '{y}'].every((part) => url.includes(part)) ? undefined : 'needs {z}, {x} and {y}';
}

/** The origins that the maps may fetch tiles from, at once or after a click. */
export function tileOrigins(dashboards: Dashboard[]): string[] {
  const panels = dashboards.flatMap(({ panels }) => panels);
  return [...new Set(panels.flatMap((panel) => (panel.type === 'map' ? new URL(panel.streets.url).origin : [])))];
}
