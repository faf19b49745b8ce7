/** The parts of the Jupyter messaging protocol (5.3) that both ends here use. */

export type Bundle = Record<string, unknown>;

export interface Message {
  type: string;
  content: object;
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

export type ExecuteReply = { execution_count: number } & (
  { status: "ok" | "aborted" } | ({ status: "error" } & ErrorContent)
);
