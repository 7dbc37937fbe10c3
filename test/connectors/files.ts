import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Host } from './host.ts';

/** A file source, and what writers and logrotate do to its folder. */
export function rig(path, settings = {}, options = {}) {
  const host = new Host('file', { path, ...options }, { format: { format: 'json' }, ...settings });
  const at = (name) => join(host.directory, name);
  // Times that are old and rising: the files have stood still, and their order is certain.
  let time = Date.now() / 1000 - 1000;
  const age = (name) => fs.utimesSync(at(name), ++time, time);
  const put = (write) => (name, data) => {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    write(at(name), data);
    age(name);
  };
  const write = put(fs.writeFileSync);
  const files = {
    at,
    write,
    append: put(fs.appendFileSync),
    rename: (from, to) => fs.renameSync(at(from), at(to)),
    remove: (name) => fs.rmSync(at(name)),
    copyTruncate(from, to) {
      write(to, fs.readFileSync(at(from)));
      write(from, '');
    },
    compress(name) {
      const { mtime } = fs.statSync(at(name));
      write(`${name}.gz`, gzipSync(fs.readFileSync(at(name))));
      fs.utimesSync(at(`${name}.gz`), mtime, mtime);
      files.remove(name);
    },
  };
  return { host, ...files };
}
