import { setTimeout } from "node:timers/promises";
import { JupyterHandlerImpl, ZmqServer } from "tslab/dist/jupyter";
import type { Router, Socket } from "zeromq";
import { contentsOf, type ExecuteReply, type ExecuteRequest, type Message } from "./protocol";
import type { Session } from "./session";

type Request = Parameters<ZmqServer["handleExecute"]>[1];

/** After an error, the time for cells that were sent with it to arrive, and be skipped. */
const DRAIN_MS = 50;

/** tslab's server. It keeps completion, help and the wire format; the session runs the cells. */
export class KernelServer extends ZmqServer {
  private queue: Promise<void> = Promise.resolve();
  private bound: Promise<void> = Promise.resolve();
  private failures = 0;
  private followsFailure = false;

  constructor(
    private readonly session: Session,
    connectionFile: string,
  ) {
    super(new JupyterHandlerImpl(session.executor, false), connectionFile);
    // With a time-out, zeromq defers every 513th send; tslab awaits none, and would lose output.
    const bind = this["bindSocket"].bind(this);
    this["bindSocket"] = (socket: Socket, port: number) =>
      bind(Object.assign(socket, { sendTimeout: 0, sendHighWaterMark: 0 }), port);
  }

  /** tslab listens while it binds, and an answer on a socket that is still binding would throw. */
  override init(): Promise<void> {
    return (this.queue = this.bound = super.init());
  }

  /** One shell request at a time, as the protocol has it, so that "idle" means idle. */
  override handleShellMessage(socket: Router, ...frames: Buffer[]): Promise<void> {
    if (socket !== this.shell) return this.bound.then(() => this.dispatch(socket, frames));
    const failuresOnArrival = this.failures;
    this.queue = this.queue
      .then(() => {
        this.followsFailure = this.failures > failuresOnArrival;
        return this.dispatch(socket, frames);
      })
      .catch(console.error);
    return this.queue;
  }

  /** Every message passes here. JupyterLab asks for history, which tslab would never answer. */
  override publishStatus(status: string, request: Request): void {
    if (status === "idle" && request.header.msg_type === "history_request") {
      this.send(this.shell, request, "history_reply", { status: "ok", history: [] });
    }
    super.publishStatus(status, request);
  }

  override async handleExecute(socket: Router, request: Request): Promise<void> {
    const content = request.content as ExecuteRequest;
    const { code, silent = false, store_history = true, stop_on_error = true } = content;
    const publish = ({ type, content }: Message): void => {
      if (!silent) this.send(this.iopub, request, type, content);
    };
    const reply: ExecuteReply = this.followsFailure
      ? { status: "aborted", execution_count: this.session.count }
      : await this.session.execute(code, publish, { isCell: store_history && !silent });
    if (reply.status === "error" && stop_on_error && !silent) {
      await setTimeout(DRAIN_MS);
      this.failures++;
    }
    this.send(socket, request, "execute_reply", { payload: [], user_expressions: {}, ...reply });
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

  private send(socket: Socket, request: Request, type: string, content: object): void {
    const message = request.createReply();
    message.header.msg_type = type;
    message.content = content;
    message.signAndSend(this.connInfo.key, socket);
  }
}
