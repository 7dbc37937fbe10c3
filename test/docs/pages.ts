import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';

export const root = fileURLToPath(new URL('../../', import.meta.url));

/** Every Markdown file, by its path from the root. */
export const pages = globSync(['*.md', 'docs/*.md', 'examples/*/README.md'], { cwd: root }).sort();

export const textOf = (page) => readFileSync(join(root, page), 'utf8');

const fence = /^ *```(\w*)\n(.*?)^ *```/gms;

export const proseOf = (page) => textOf(page).replace(fence, '');

/** A page's code blocks, each with the prose between it and the one before. */
export function blocksOf(page) {
  const text = textOf(page);
  let end = 0;
  return [...text.matchAll(fence)].map(({ 0: all, 1: language, 2: code, index }) => {
    const before = text.slice(end, index);
    end = index + all.length;
    return { language, code, before };
  });
}

export const codeOf = (page, language) =>
  blocksOf(page)
    .filter((block) => block.language === language)
    .map(({ code }) => code);

export const isShell = ({ language }) => language === 'sh' || language === 'console';

/** The commands of a shell block. Those of a `console` block come with the output that it shows. */
export function commandsOf({ language, code }) {
  if (language === 'sh') {
    const commands = code.match(/^.*<<'(\w+)'\n[\s\S]*?^\1$|^(?:.*\\\n)*.+/gm);
    return commands.map((command) => ({ command: command.replace(/ +# .*$/, '') }));
  }
  return code
    .split(/^\$ /m)
    .slice(1)
    .map((part) => {
      const [, command, shown] = /^(.*\n)([\s\S]*)/.exec(part);
      return { command: command.trim(), shown: shown.trim() || undefined };
    });
}
