import { isIPv4 } from 'node:net';

/** Whether a host name or address can only mean this machine. No DNS server has a say in these names. */
export function isLoopback(host: string): boolean {
  if (isIPv4(host)) return host.startsWith('127.');
  return ['localhost', '::1', '[::1]'].includes(host.toLowerCase());
}
