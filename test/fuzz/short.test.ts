import { expect, test } from 'vitest';
import { generateScenario } from './scenario.ts';
import { report } from './shrink.ts';
import { play } from './trial.ts';

// One seed of each profile.
test.each([1, 2, 3, 4])('the views of seed %i equal plain DuckDB after each step', async (seed) => {
  const scenario = generateScenario(seed);
  const fault = await play(scenario);
  expect(fault && report({ scenario, fault })).toBeUndefined();
});

test('the fuzzer notices a view that differs from its oracle', async () => {
  const scenario = generateScenario(2);
  const [first] = scenario.views;
  const views = [{ ...first, oracle: `FROM (${first.oracle}) UNION ALL FROM (${first.oracle})` }];
  const pushes = scenario.steps.filter((step) => step.do === 'push');
  const fault = await play({ ...scenario, views, steps: [...pushes, { do: 'compare', names: [first.name] }] });
  expect(fault).toMatchObject({ kind: 'rows', view: first.name });
});
