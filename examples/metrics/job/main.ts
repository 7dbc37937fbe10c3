// Prints each "foo" of a text file, and logs its counters to GELF_PORT each second.
import { randomUUID } from 'node:crypto';
import { open } from 'node:fs/promises';
import { GelfAppender } from './gelf.ts';
import { WordCount } from './word-count.ts';

async function run(path: string, port: number): Promise<void> {
  if (!Number.isInteger(port) || port < 1 || port > 65_535) throw new Error('GELF_PORT must be from 1 to 65535');
  const file = await open(path);
  const uuid = randomUUID();
  const appender = new GelfAppender(port);
  const job = new WordCount(uuid, (line) => appender.send(line));
  const reporter = setInterval(() => job.report(Date.now()), 1000);
  try {
    console.error(`Run ${uuid} logs to UDP port ${port}`);
    job.start(path, Date.now());
    for await (const line of file.readLines()) {
      for (const word of job.read(line)) console.log(word);
    }
    job.finish(Date.now());
  } finally {
    clearInterval(reporter);
    await appender.close();
  }
}

const [path, ...more] = process.argv.slice(2);
if (!path || more.length > 0) {
  console.error('Usage: node examples/metrics/job/main.ts FILE');
  process.exitCode = 2;
} else {
  await run(path, Number(process.env.GELF_PORT || 12_201)).catch((error: Error) => {
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  });
}
