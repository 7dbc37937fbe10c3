/** Fewer rows that stand for many. */
export type Summary =
  /**
   * The rows that a line `pixels` wide needs: the first, last, least and greatest of each stretch of `x`. Stacked
   * series keep the same `x`. Each row's `_skipped` counts the `x` that were left out just before it. Up to two rows a
   * pixel are all kept.
   */
  | { kind: 'thinned'; x: string; y: string[]; by?: string; stacked?: boolean; pixels: number; top?: Top }
  /** Rows of `low`, `high` and `count`, for up to `bins` stretches of a round width. Empty ones have no row. */
  | { kind: 'bins'; x: string; bins: number; weight?: string }
  /** Rows of `value` and `count`, for each value of a column that is not NULL. */
  | { kind: 'values'; column: string }
  /**
   * Of rejects: rows of `name`, `cause`, `count`, `first` and `last`, for each stream or sink. A cause is a reason
   * without the offending values. `where: { _cause }` selects the rejects that have one.
   */
  | { kind: 'causes' }
  | Totals;

/** A row for each combination of `by`, with its `sums`, its `means`, the `least` of other columns, and `_rows`. */
export interface Totals {
  kind: 'totals';
  by: string[];
  sums?: string[];
  means?: string[];
  least?: string[];
  /** In these of `by`, all but the `count` largest values become one NULL, and `_others_COLUMN` counts them. */
  top?: { of: string[]; count: number };
}

/**
 * Only the `count` largest values of `by`: by their sums if `additive`, and else by their means. The greatest
 * `_others` counts the rest. If they are also stacked, one row for each `x` has their sum, and is marked `_rest`.
 */
interface Top {
  count: number;
  additive?: boolean;
}
