import { spawn } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { eventually, urlOf, watched } from '../cli/binary.ts';
import { folder } from '../cli/folder.ts';
import { root } from './pages.ts';

/** In the output that a page shows, `...` stands for any text. */
function pattern(shown) {
  const parts = shown.split('...').map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 's');
}

/** Runs a page's commands in a folder. `freshet run` gets a free port, which then stands for the page's 3000. */
export class Terminal {
  url;
  #server;
  #env;

  constructor(cwd) {
    const bin = folder({ freshet: `#!/bin/sh\nexec '${process.execPath}' '${join(root, 'bin/freshet.cjs')}' "$@"\n` });
    chmodSync(join(bin, 'freshet'), 0o755);
    this.cwd = cwd;
    this.#env = { ...process.env, PATH: bin + delimiter + process.env.PATH, NO_COLOR: '1', no_proxy: '*' };
  }

  async type({ command, shown }) {
    if (/^freshet run\b(?!.*--once)/.test(command)) {
      await this.#serve(command);
      if (shown) expect(this.url).toMatch(pattern(this.#here(shown)));
    } else if (command.startsWith('curl -N')) {
      const { output } = this.#start(`exec ${this.#here(command)}`);
      await eventually(() => expect(output.stdout).toContain('event: snapshot'));
    } else if (/^export |\bcd /.test(command)) {
      const state = `'${process.execPath}' -p 'JSON.stringify([process.cwd(), process.env])'`;
      [this.cwd, this.#env] = JSON.parse(await this.#finish(`${command} && ${state}`));
    } else {
      const attempt = async () => {
        const output = await this.#finish(this.#here(command));
        if (shown) expect(output, command).toMatch(pattern(shown));
        // A reject fails no command.
        else expect(output, command).not.toMatch(/"rejected":[1-9]|[1-9]\d* rejected|rejected [1-9]/);
      };
      // A server takes a moment to notice a saved file. Only reads can be tried again.
      const reads = /^freshet query |^curl (?!.* -d )/s.test(command);
      await (this.#server && reads ? eventually(attempt) : attempt());
    }
  }

  /** Ctrl+C in the server's terminal. */
  async interrupt() {
    const server = this.#server;
    if (!server) return;
    this.#server = undefined;
    server.child.kill('SIGINT');
    expect((await server.ended).status).toBe(0);
  }

  async #serve(command) {
    await this.interrupt();
    this.#server = this.#start(`exec ${command} --port 0`);
    this.url = await urlOf(this.#server);
  }

  #here(text) {
    return text.replace(/(localhost|127\.0\.0\.1):3000/g, () => new URL(this.url).host);
  }

  async #finish(command) {
    const strict = command.replace(/^curl /, 'curl --fail --silent --show-error ');
    const { status, stdout, stderr } = await this.#start(strict).ended;
    expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
    return stdout.replaceAll('\r\n', '\n').trim();
  }

  #start(command) {
    const running = watched(spawn('bash', ['-o', 'pipefail', '-c', command], { cwd: this.cwd, env: this.#env }));
    onTestFinished(() => running.stop('SIGKILL'));
    return running;
  }
}
