export const formats = ['json', 'csv', 'parquet', 'access_log', 'logfmt', 'text'] as const;

/** Whole records in one format. All but `bytes` is plain JSON, since the log stores it. */
export interface Batch {
  bytes: Uint8Array;
  format: (typeof formats)[number];
  /** Where the bytes came from, such as a file's name. A reject adds its line. */
  origin: string;
  /** The encoding of a whole document, if its sender names one. It goes before the input's `encoding`. */
  charset?: string;
  /** What the framer learnt from earlier bytes of the same file. Without it, the batch is a whole document. @internal */
  framing?: unknown;
}

interface RowError {
  reason: string;
  origin: string;
}

/** What became of a batch. */
export interface Receipt {
  accepted: number;
  rejected: number;
  /** The first few rejects. */
  errors: RowError[];
}
