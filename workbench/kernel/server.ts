import { setTimeout } from "node:timers/promises";
import type { Router } from "zeromq";
import type { CursorRequest, ExecuteReply, ExecuteRequest, Message } from "./protocol";
import type { Session } from "./session";
import { describeError } from "./traceback";
import { PatchedServer, type Request } from "./tslab";

/** After an error, the time for cells that were sent with it to arrive, and be skipped. */
const DRAIN_MS = 50;

// The protocol counts code points where JavaScript counts UTF-16 units.
const toUnits = (code: string, points: number): number =>
  [...code].slice(0, points).join("").length;
const toPoints = (code: string, units: number): number => [...code.slice(0, units)].length;

/** Answers a client's requests. The session does the work. */
export class KernelServer extends PatchedServer {
  private failures = 0;
  private followsFailure = false;

  constructor(
    private readonly session: Session,
    connectionFile: string,
  ) {
    super(connectionFile);
  }

  protected override onArrival(): () => void {
    const failuresOnArrival = this.failures;
    return () => void (this.followsFailure = this.failures > failuresOnArrival);
  }

  protected override onHandled(request: Request): void {
    const type = request.header.msg_type;
    if (type === "history_request") {
      this.send(this.shell, request, "history_reply", { status: "ok", history: [] });
    } else if (type === "interrupt_request") {
      this.session.interrupt();
      this.send(this.control, request, "interrupt_reply", { status: "ok" });
    } else if (type === "comm_open") {
      // A comm whose target the kernel lacks must be closed at once, and this kernel has none.
      const { comm_id } = request.content as { comm_id: string };
      this.send(this.iopub, request, "comm_close", { comm_id, data: {} });
    }
  }

  override async handleExecute(socket: Router, request: Request): Promise<void> {
    const content = request.content as ExecuteRequest;
    const { silent = false, stop_on_error = true } = content;
    const publish = ({ type, content }: Message): void => {
      if (!silent) this.send(this.iopub, request, type, content);
    };
    const reply: ExecuteReply = this.followsFailure
      ? { status: "aborted" }
      : await this.session.execute(content, publish);
    if (reply.status === "error" && stop_on_error && !silent) {
      await setTimeout(DRAIN_MS);
      this.failures++;
    }
    this.send(socket, request, "execute_reply", { payload: [], user_expressions: {}, ...reply });
  }

  override handleComplete(socket: Router, request: Request): void {
    this.replyAtCursor(socket, request, "complete_reply", ({ code }, position) => {
      const { candidates, start, end } = this.session.complete(code, position);
      const [cursor_start, cursor_end] = [toPoints(code, start), toPoints(code, end)];
      return { matches: candidates, cursor_start, cursor_end };
    });
  }

  override handleInspect(socket: Router, request: Request): void {
    this.replyAtCursor(socket, request, "inspect_reply", ({ code, detail_level }, position) => {
      const text = this.session.help(code, position, detail_level === 1);
      return { found: text !== undefined, data: { "text/plain": text } };
    });
  }

  override handleKernelInfo(socket: Router, request: Request): void {
    const info = this.handler.handleKernel();
    const language_info = { ...info.language_info, version: "5.0.4" };
    this.send(socket, request, "kernel_info_reply", { status: "ok", ...info, language_info });
  }

  override handleCommInfoRequest(socket: Router, request: Request): void {
    this.send(socket, request, "comm_info_reply", { status: "ok", comms: {} });
  }

  override handleShutdown(socket: Router, request: Request): void {
    this.send(socket, request, "shutdown_reply", { status: "ok", ...request.content });
  }

  /** Replies even if the compiler throws, since the client is waiting. */
  private replyAtCursor(
    socket: Router,
    request: Request,
    type: string,
    answer: (content: CursorRequest, position: number) => object,
  ): void {
    const content = request.content as CursorRequest;
    try {
      const reply = answer(content, toUnits(content.code, content.cursor_pos));
      this.send(socket, request, type, { status: "ok", metadata: {}, ...reply });
    } catch (error) {
      this.send(socket, request, type, { status: "error", ...describeError(error) });
    }
  }
}
