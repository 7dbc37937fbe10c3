export interface SourceStatus {
  /** Nothing is left to read for now. Only then does the watermark move with the clock. */
  caughtUp: boolean;
  bytesRead: number;
  bytesTotal: number;
  /** Messages lost before they could be read, as in an unfinished UDP message. */
  lost: number;
  error: string | undefined;
}
