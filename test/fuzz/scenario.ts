// Generates what happens to a project. Everything follows from its seed.
import { type Input, inputs, type Row, rowsFor } from './inputs.ts';
import { Random } from './random.ts';
import { edited, generateViews, upstream, type View } from './views.ts';

export type Step =
  | { do: 'push'; input: string; rows: Row[] }
  | { do: 'delete'; input: string; where: string }
  | { do: 'advance'; minutes: number }
  /** Adds views, or replaces those of the same names. */
  | { do: 'edit'; views: View[] }
  /** `probe` pushes a row that shares no scope with any other, and bounds the work that it causes. */
  | { do: 'compare' | 'subscribe' | 'probe'; names: string[] }
  /** `crash` goes on from a copy of the data directory that was taken while it was open. */
  | { do: 'restart' | 'crash' | 'rebuild' | 'explain' };

export interface Scenario {
  seed: number;
  zone: string;
  views: View[];
  steps: Step[];
}

/** `bulk` rows come in some batches. One input gets `trickle` pushes in a row, each with a refresh. `spread` is the number of keys. */
interface Profile {
  views: number;
  rounds: number;
  spread: number;
  bulk: number;
  trickle: number;
}

/** The engine changes its ways past 2,048 and 32,768 rows in a change, and past 128 inserts into a table. */
const profiles = {
  tiny: { views: 40, rounds: 4, spread: 6, bulk: 0, trickle: 0 },
  medium: { views: 16, rounds: 5, spread: 1500, bulk: 2100, trickle: 0 },
  large: { views: 6, rounds: 5, spread: 40_000, bulk: 33_000, trickle: 0 },
  trickle: { views: 6, rounds: 4, spread: 60, bulk: 0, trickle: 140 },
} satisfies Record<string, Profile>;

/** Among any 100 seeds in a row, one is `trickle`, two are `large` and ten are `medium`. */
export function profileOf(seed: number): Profile {
  if (seed % 50 === 3) return profiles.large;
  if (seed % 100 === 4) return profiles.trickle;
  return seed % 10 === 2 ? profiles.medium : profiles.tiny;
}

export function generateScenario(seed: number): Scenario {
  const random = new Random(`steps ${seed}`);
  const profile = profileOf(seed);
  const { rounds, spread, bulk, trickle } = profile;
  const views = generateViews(seed, profile.views, profile === profiles.tiny);
  const names = views.map(({ name }) => name);
  const used = inputs.filter(({ name }) => views.some(({ reads }) => reads.includes(name)));
  const editRound = random.chance(0.15) ? 1 + random.below(rounds - 1) : undefined;
  const initial = editRound ? views.slice(0, Math.ceil(views.length * 0.8)) : views;
  const idle = names.filter(() => random.chance(0.3));
  const inOrder = random.chance(0.25);

  function push(input: Input, round: number): Step {
    const many = bulk > 0 && random.chance(round === 0 ? 0.9 : 0.15);
    const count = many ? bulk * (input.winner ? 2 : 1) : 1 + random.below(round === 0 ? 10 : 5);
    const rows = rowsFor(random, input, count, many || random.chance(0.7) ? spread : Math.min(spread, 20));
    if (inOrder) rows.sort((a, b) => Date.parse(a.ts ?? '1970') - Date.parse(b.ts ?? '1970'));
    return { do: 'push', input: input.name, rows };
  }

  function upset(): Step {
    const where = random.pick(['k = 0', 'x > 3', "g = 'ant'", 'k % 2 = 1', 'true']);
    return random.pick<Step>([
      { do: 'restart' },
      { do: 'restart' },
      { do: 'crash' },
      { do: 'rebuild' },
      { do: 'delete', input: random.pick(used).name, where },
      { do: 'advance', minutes: random.pick([2, 90, 3000]) },
    ]);
  }

  const steps: Step[] = random.chance(0.25) ? [{ do: 'explain' }] : [];
  const reading = (share: number) => names.filter((name) => random.chance(idle.includes(name) ? share / 4 : share));
  steps.push({ do: 'compare', names: reading(0.1) });
  for (let round = 0; round < rounds; round++) {
    if (round < 2) steps.push({ do: 'subscribe', names: reading(0.06) });
    const pushed = random.shuffled(used).filter(() => random.chance(round === 0 ? 0.9 : 0.7));
    steps.push(...pushed.map((input) => push(input, round)));
    if (random.chance(0.3)) steps.push(push(random.pick(used), round));
    if (round === 1 && trickle > 0) {
      const input = random.pick(used.filter(({ name }) => views[0].reads.includes(name)));
      for (let count = 0; count < trickle; count++) steps.push(push(input, round), { do: 'advance', minutes: 0 });
    }
    if (round === editRound)
      steps.push({ do: 'edit', views: [edited(random, random.pick(initial)), ...views.slice(initial.length)] });
    if (round > 0 && random.chance((profile === profiles.tiny ? 0.6 : 1.2) / rounds)) {
      steps.push(upset());
      if (random.chance(0.3))
        steps.push(push(random.pick(used), round), { do: 'compare', names: reading(0.3) }, upset());
    }
    steps.push({ do: 'compare', names: round === rounds - 1 ? names : reading(1) });
  }
  const bounded = views.filter(({ reach }) => reach !== undefined).map(({ name }) => name);
  steps.push({ do: 'probe', names: random.some(bounded, 4, 4) });
  const zone = random.pick(['UTC', 'UTC', 'Europe/Paris', 'Europe/Paris', 'Asia/Kolkata', 'America/New_York']);
  return { seed, zone, views: initial, steps };
}

/** The scenario with one pipeline alone. */
export function narrowed(scenario: Scenario, name: string): Scenario {
  const added = scenario.steps.flatMap((step) => (step.do === 'edit' ? step.views : []));
  const kept = upstream([...scenario.views, ...added], [name]).map((view) => view.name);
  const only = (views: View[]) => views.filter((view) => kept.includes(view.name));
  const steps = scenario.steps.map((step) => {
    if (step.do === 'edit') return { ...step, views: only(step.views) };
    return 'names' in step ? { ...step, names: step.names.filter((each) => kept.includes(each)) } : step;
  });
  return { ...scenario, views: only(scenario.views), steps };
}
