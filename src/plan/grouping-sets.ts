// ROLLUP, CUBE and GROUPING SETS, as a union of one plain grouping for each set.
import type { Syntax } from '../sql/syntax.ts';
import { type Aggregate, compute, fieldsOf, type Named, type Union } from './operators.ts';

/** The field that holds the value of `GROUPING(...of)`. */
export interface Level {
  field: string;
  of: string[];
}

export async function unionOfSets(whole: Aggregate, sets: string[][], levels: Level[], syntax: Syntax): Promise<Union> {
  const fields = [...fieldsOf(whole), ...levels.map(({ field }) => field)];
  const inputs: Union['inputs'] = [];
  for (const groups of sets) {
    const values: Named[] = [];
    for (const { field, of } of levels) {
      const bits = of.reduce((above, group) => above * 2 + Number(!groups.includes(group)), 0);
      values.push({ field, expression: await syntax.parseExpression(`${bits}::BIGINT`) });
    }
    inputs.push({
      operator: compute({ ...whole, groups }, values),
      fields: fields.map((field) => (whole.groups.includes(field) && !groups.includes(field) ? undefined : field)),
    });
  }
  return { kind: 'union', inputs, fields };
}
