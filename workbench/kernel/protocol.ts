/** The parts of the Jupyter messaging protocol (5.3) that both ends here use. */

export type Bundle = Record<string, unknown>;

export interface Message {
  type: string;
  content: object;
}

export interface ExecuteRequest {
  code: string;
  silent?: boolean;
  store_history?: boolean;
  stop_on_error?: boolean;
  user_expressions?: Record<string, string>;
}

export interface ErrorContent {
  ename: string;
  evalue: string;
  traceback: string[];
}

export interface DisplayContent {
  data: Bundle;
  metadata: object;
  transient?: { display_id?: string };
}

/** A cell that was skipped has no count. */
export type ExecuteReply = { execution_count?: number; user_expressions?: object } & (
  { status: "ok" | "aborted" } | ({ status: "error" } & ErrorContent)
);

/** Of completion and help. The position counts code points. */
export interface CursorRequest {
  code: string;
  cursor_pos: number;
  detail_level?: 0 | 1;
}

export const DELIMITER = "<IDS|MSG>";

interface Contents {
  header: { msg_type: string };
  parent: { msg_id?: string };
  content: Record<string, unknown>;
}

/** On the wire: addresses, the delimiter, a signature, then header, parent, metadata and content. */
export function contentsOf(frames: Buffer[]): Contents {
  const start = frames.findIndex((frame) => frame.equals(Buffer.from(DELIMITER))) + 2;
  const [header, parent, , content] = frames
    .slice(start, start + 4)
    .map((frame) => JSON.parse(frame.toString()));
  return { header, parent, content };
}
