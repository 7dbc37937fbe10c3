export interface Interval {
  months: number;
  days: number;
  ms: number;
}
