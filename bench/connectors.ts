import { program } from 'commander';
import { seededEvents } from './connectors/events.ts';
import { lake, webhook } from './connectors/sinks.ts';
import { file, gbfs, gelfTcp, gelfUdp, http, poll, type Trial } from './connectors/sources.ts';
import { cachePath } from './harness.ts';
import { countOption, namesOption } from './options.ts';
import { printTable, whole } from './report.ts';

interface Case {
  trial: Trial;
  /** Its part of `--events`: the slower ways get fewer. */
  share: number;
  leastPerSecond?: number;
}

const udpPerSecond = 20_000;
const cases: Record<string, Case> = {
  file: { trial: file, share: 1 },
  http: { trial: http, share: 0.5 },
  poll: { trial: poll, share: 0.1 },
  gbfs: { trial: gbfs, share: 0.1 },
  'gelf-tcp': { trial: gelfTcp, share: 0.5, leastPerSecond: 100_000 },
  'gelf-udp': { trial: gelfUdp(udpPerSecond), share: 0.1 },
  lake: { trial: lake, share: 1 },
  webhook: { trial: webhook, share: 0.1 },
};

const options = program
  .description('Times each connector through the built command, and compares what arrives with what was sent.')
  .addOption(countOption('--events', 'the size of the largest input', 2_000_000))
  .addOption(namesOption('--connectors', 'the connectors to time', Object.keys(cases)))
  .parse()
  .opts<{ events: number; connectors: string[] }>();

const rows: string[][] = [];
const misses: string[] = [];
for (const name of options.connectors) {
  const { trial, share, leastPerSecond = 0 } = cases[name] as Case;
  const events = await seededEvents(Math.ceil(options.events * share));
  const { seconds, refreshes } = await trial(events, cachePath('runs', `connectors-${name}`));
  const perSecond = events.count / seconds;
  rows.push([name, whole(events.count), seconds.toFixed(2), whole(perSecond), refreshes?.toString() ?? '']);
  if (perSecond < leastPerSecond) misses.push(`${name} should take ${whole(leastPerSecond)} events a second.`);
}
printTable('Log messages of about 210 bytes', ['connector', 'events', 'seconds', 'events/s', 'refreshes'], rows);
console.log(`\nEvery event arrived once. Over UDP, ${whole(udpPerSecond)} are sent each second.`);
for (const miss of misses) console.error(miss);
if (misses.length > 0) process.exitCode = 1;
