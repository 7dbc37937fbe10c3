// The long run. Each seed is one project, with many pipelines.
import { Command } from 'commander';
import { countOption } from '../../bench/options.ts';
import { generateScenario, profileOf } from './scenario.ts';
import { report, shrink } from './shrink.ts';
import { play } from './trial.ts';

const options = new Command('npm run fuzz --')
  .addOption(countOption('--pipelines', 'how many to run, rounded up to whole projects', 1000))
  .addOption(countOption('--seed', 'the first seed', 1))
  .addOption(countOption('--shrink', 'seconds to spend on making a failure small', 60))
  .parse()
  .opts();

let pipelines = 0;
let seed = options.seed;
for (; pipelines < options.pipelines; seed++) {
  const scenario = generateScenario(seed);
  const fault = await play(scenario);
  if (fault) {
    console.error(report(await shrink({ scenario, fault }, options.shrink)));
    process.exit(1);
  }
  pipelines += profileOf(seed).views;
  const { user, system } = process.cpuUsage();
  console.log(`seed ${seed} passed: ${pipelines} pipelines in ${((user + system) / 1e6).toFixed(1)} s of CPU time`);
}
