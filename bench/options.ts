import { InvalidArgumentError, Option } from 'commander';

export function countOption(flag: string, description: string, fallback: number): Option {
  return new Option(`${flag} <count>`, description).default(fallback).argParser((text) => {
    const count = Number(text);
    if (!Number.isSafeInteger(count) || count < 1) throw new InvalidArgumentError('It must be a positive integer.');
    return count;
  });
}

/** Some of `names`, separated by commas; all of them by default. */
export function namesOption(flag: string, description: string, names: string[]): Option {
  return new Option(`${flag} <name,...>`, description).default(names, names.join(',')).argParser((text) => {
    const chosen = text.split(',');
    if (chosen.some((name) => !names.includes(name)))
      throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
    return chosen;
  });
}
