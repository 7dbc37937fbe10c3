/** A sink as a project declares it. `options` have passed the connector's schema, and may hold secrets. */
export interface SinkSpec {
  connector: string;
  options: unknown;
  emit?: 'changes' | 'closed';
  key?: string[];
}
