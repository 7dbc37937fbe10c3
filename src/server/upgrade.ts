import { IncomingMessage } from 'node:http';

const offered = Symbol('offered');

/**
 * A request that counts as an upgrade only if it asks for a WebSocket. Java's HTTP client offers `Upgrade: h2c`
 * with ordinary requests, and Node would hand those to the WebSocket server without their bodies.
 */
export class WebSocketOnlyRequest extends IncomingMessage {
  declare [offered]: boolean;

  get upgrade(): boolean {
    return this[offered] && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(value: boolean) {
    this[offered] = value;
  }
}
