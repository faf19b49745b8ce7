import { setTimeout } from "node:timers/promises";
import { JupyterHandlerImpl, ZmqServer } from "tslab/dist/jupyter";
import type { Router, Socket } from "zeromq";
import {
  contentsOf,
  type CursorRequest,
  type ExecuteReply,
  type ExecuteRequest,
  type Message,
} from "./protocol";
import type { Session } from "./session";
import { describeError } from "./traceback";

type Request = Parameters<ZmqServer["handleExecute"]>[1];

/** After an error, the time for cells that were sent with it to arrive, and be skipped. */
const DRAIN_MS = 50;

// The protocol counts code points where JavaScript counts UTF-16 units.
const toUnits = (code: string, points: number): number =>
  [...code].slice(0, points).join("").length;
const toPoints = (code: string, units: number): number => [...code.slice(0, units)].length;

/** tslab's server. It keeps the sockets and the wire format; the session does the work. */
export class KernelServer extends ZmqServer {
  private queue: Promise<void> = Promise.resolve();
  private failures = 0;
  private followsFailure = false;

  constructor(
    private readonly session: Session,
    connectionFile: string,
  ) {
    super(new JupyterHandlerImpl(undefined as never, false), connectionFile);
    this["bindSocket"] = (socket: Socket, port: number) => {
      // With a time-out, zeromq defers every 513th send; tslab awaits none, and would lose output.
      Object.assign(socket, { sendTimeout: 0, sendHighWaterMark: 0 });
      // tslab already listens, and any use of a socket that is still binding would throw.
      socket.bindSync(`${this.connInfo.transport}://${this.connInfo.ip}:${port}`);
    };
  }

  /** One shell request at a time, as the protocol has it, so that "idle" means idle. */
  override handleShellMessage(socket: Router, ...frames: Buffer[]): Promise<void> {
    if (socket !== this.shell) return this.dispatch(socket, frames);
    const failuresOnArrival = this.failures;
    this.queue = this.queue
      .then(() => {
        this.followsFailure = this.failures > failuresOnArrival;
        return this.dispatch(socket, frames);
      })
      .catch(console.error);
    return this.queue;
  }

  /** Every message passes here, so this answers those that tslab does not know. */
  override publishStatus(status: string, request: Request): void {
    const type = status === "idle" && request.header.msg_type;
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
    super.publishStatus(status, request);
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

  /** Exits, because a cell's timers or a running call would keep the process alive. */
  override close(): void {
    void setTimeout(DRAIN_MS).then(() => process.exit(0));
  }

  /** tslab warns of a type of message that it does not know, which would show in a cell. */
  private dispatch(socket: Router, frames: Buffer[]): Promise<void> {
    const { warn } = console;
    if (contentsOf(frames).header.msg_type !== "execute_request") console.warn = () => {};
    const handled = super.handleShellMessage(socket, ...frames);
    console.warn = warn;
    return handled;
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

  private send(socket: Socket, request: Request, type: string, content: object): void {
    const message = request.createReply();
    message.header.msg_type = type;
    message.content = content;
    message.signAndSend(this.connInfo.key, socket);
  }
}
