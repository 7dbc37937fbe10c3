import type { Role } from './settings.ts';

/** Who may call each route, besides `admin`, who may call all. So a route that is not here is for `admin` alone. */
const rules = new Map<string, Role | 'anyone'>([
  // The page's own files, which hold nothing of the project, and redirects to them.
  ['GET /*', 'anyone'],
  ['GET /healthz', 'anyone'],
  ['GET /api/v1/session', 'anyone'],
  ['POST /api/v1/session', 'read'],
  ['DELETE /api/v1/session', 'anyone'],
  ['GET /metrics', 'read'],
  ['GET /api/v1/openapi.json', 'read'],
  ['GET /api/v1/project', 'read'],
  ['GET /api/v1/dashboards', 'read'],
  ['GET /api/v1/outlines/:name', 'read'],
  ['GET /api/v1/schema/dashboard.json', 'read'],
  ['GET /api/v1/views/:name', 'read'],
  ['GET /api/v1/queries/:name', 'read'],
  ['GET /api/v1/live', 'read'],
  ['POST /api/v1/streams/:name', 'write'],
  // Outside any base path, so that a sender learns of its mistake.
  ['POST /*', 'write'],
]);

/** `route` is the pattern that the router matched, so that no spelling of a URL gets another's rule. */
export function neededFor(method: string, route: string): Role | 'anyone' {
  return rules.get(`${method === 'HEAD' ? 'GET' : method} ${route}`) ?? 'admin';
}
