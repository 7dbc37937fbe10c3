// Where to cut the axis, so that files are large enough to read well and small enough to replace often.
import type { FeedSnapshot, Range } from '../../delivery/feed.ts';
import { rowsIn, type Segment } from './catalog.ts';

/** A run of rows that stays in one segment. `last` is its greatest `_at`. */
export interface Bucket {
  last: number;
  rows: number;
}

/** How many files' worth of rows a segment of a partitioned lake may hold. */
const partitionedFactor = 8;

/** Buckets for each file's worth of rows, at most. */
const resolution = 64;

/** Neighbours along the axis are counted together first, as each row may have an `_at` of its own. */
export function countBuckets(snapshot: FeedSnapshot, range: Range, fileRows: number): Promise<Bucket[]> {
  return snapshot.connection.rows<Bucket>(
    `SELECT max(last)::DOUBLE AS last, sum(rows)::DOUBLE AS rows FROM (
       SELECT max(_at) AS last, count(*) AS rows, sum(count(*)) OVER (ORDER BY max(_at)) - count(*) AS before
       FROM (${snapshot.rows(range)}) GROUP BY _at // ${Math.ceil(fileRows / 1000)})
     GROUP BY before // ${Math.ceil(fileRows / resolution)} ORDER BY 1`,
  );
}

/** `buckets` are the rows that arrived after `through`; `tail` is the last segment. */
export function cutArrivals(
  tail: Segment,
  through: number,
  buckets: Bucket[],
  fileRows: number,
  partitioned: boolean,
): Segment[] {
  const full =
    tail.files.some((file) => file.rows >= fileRows) ||
    rowsIn(tail.files) >= fileRows * partitionedFactor ||
    rowsIn(buckets) >= fileRows * tail.files.length;
  const sealed = full && tail.files.length > 0 && buckets.length > 0;
  // How a batch spreads over partitions is unknown until it is written, so it is not cut.
  const cuts = partitioned ? [] : greedyCuts(buckets, sealed ? 0 : rowsIn(tail.files), fileRows, 1);
  return split(tail, sealed ? [through, ...cuts] : cuts);
}

/** For rows that come and change anywhere. `buckets` are those that the feed has; files may also hold expired ones. */
export function cutRevised(segment: Segment, buckets: Bucket[], fileRows: number, partitioned: boolean): Segment[] {
  const own = buckets.filter(({ last }) => last >= segment.from && last <= segment.to);
  const size = fileRows * (partitioned ? partitionedFactor : 1);
  const expired = Math.max(0, rowsIn(segment.files) - rowsIn(own));
  // Only the last segment is going to grow, so the others must leave a useful remainder.
  return split(segment, greedyCuts(own, expired, size, segment.to === Infinity ? 1 : size / 2));
}

/** Cuts a range into parts of about `size` rows. */
export function slices(range: Range, buckets: Bucket[], size: number): Range[] {
  return split({ ...range, files: [] }, greedyCuts(buckets, 0, size, size / 2)).map(({ from, to }) => ({ from, to }));
}

function greedyCuts(buckets: Bucket[], held: number, size: number, leastRemainder: number): number[] {
  const cuts: number[] = [];
  let filled = held;
  let remainder = rowsIn(buckets);
  for (const { last, rows } of buckets) {
    filled += rows;
    remainder -= rows;
    if (filled >= size && remainder >= leastRemainder) {
      cuts.push(last);
      filled = 0;
    }
  }
  return cuts;
}

/** The first piece keeps the files. */
function split(segment: Segment, cuts: number[]): Segment[] {
  return [...cuts, segment.to].map((to, index) =>
    index === 0 ? { ...segment, to } : { from: (cuts[index - 1] as number) + 1, to, files: [] },
  );
}
