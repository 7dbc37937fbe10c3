// A plugin for Rolldown and Vite, which puts beside a bundle the licences of the packages in it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Credits that a package's own licence leaves out. */
const credits = {
  'world-atlas': 'Made with Natural Earth (naturalearthdata.com), whose map data is in the public domain.',
};

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

function installed(name, from) {
  const folder = join(from, 'node_modules', name);
  if (existsSync(folder)) return folder;
  return dirname(from) === from ? undefined : installed(name, dirname(from));
}

/** The folders of the modules' packages, and of what those depend on, since some packages are bundles themselves. */
function packagesOf(modules, external) {
  const folders = new Set(
    modules.flatMap((id) => /^[^\0].*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/')) ?? []),
  );
  for (const folder of folders) {
    for (const name of Object.keys(manifestOf(folder).dependencies ?? {})) {
      const found = !external.includes(name) && !name.startsWith('@types/') && installed(name, folder);
      if (found) folders.add(found);
    }
  }
  return [...folders];
}

function noticeOf(folder) {
  const { name, version, license, author } = manifestOf(folder);
  const read = (pattern) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && pattern.test(entry.name))
      .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  const texts = read(/^(licen[cs]e|copying|notice)/i);
  if (texts.length === 0) {
    // Some have their licence only in their README, or only its name.
    texts.push(...read(/^readme/i).flatMap((text) => /^#* *licen[cs]e\s*$.*/ims.exec(text) ?? []));
    if (!license && texts.length === 0) throw new Error(`${name} names no licence, so it cannot be bundled`);
    if (author) texts.unshift(`By ${author.name ?? author}`);
  }
  return [`${name} ${version}${license ? ` (${license})` : ''}`, credits[name] ?? [], texts].flat().join('\n\n');
}

/**
 * @param {string[]} external The packages that stay outside the bundle.
 * @returns {import('rolldown').Plugin}
 */
export function notices(external = []) {
  return {
    name: 'notices',
    generateBundle() {
      const each = [...new Set(packagesOf([...this.getModuleIds()], external).map(noticeOf))].sort();
      const source = ['The files in this folder hold parts of these works.', ...each].join(`\n\n${'='.repeat(80)}\n`);
      this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.txt', source: `${source}\n` });
    },
  };
}
