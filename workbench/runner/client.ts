import { spawn, type ChildProcess } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Dealer, Subscriber } from "zeromq";
import { InputError } from "../../lib/core/errors";
import { packageRoot } from "../../lib/core/paths";
import { ensureTslab } from "../kernel/install";
import { contentsOf, DELIMITER, type Message } from "../kernel/protocol";

const CHANNELS = ["shell", "iopub", "stdin", "control", "hb"];

export interface KernelOptions {
  cwd: string;
  /** Added to this process's environment. */
  env?: Record<string, string | undefined>;
}

interface Exchange {
  onReply?(content: object): void;
  onIdle(): void;
  onOutput(message: Message): void;
}

async function freePorts(): Promise<Record<string, number>> {
  const servers = CHANNELS.map(() => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return Object.fromEntries(CHANNELS.map((channel, i) => [`${channel}_port`, ports[i]]));
}

/** A kernel in a process of its own, driven over ZeroMQ as Jupyter would drive it. */
export class KernelClient {
  private readonly shell = new Dealer({ linger: 0, reconnectInterval: 20 });
  private readonly iopub = new Subscriber({ receiveHighWaterMark: 0, reconnectInterval: 20 });
  private readonly exchanges = new Map<string, Exchange>();
  private readonly session = randomUUID();
  private readonly death: Promise<never>;

  static async start({ cwd, env }: KernelOptions): Promise<KernelClient> {
    // Here, a failure has a message, and Ctrl-C reaches npm.
    await ensureTslab();
    const folder = await mkdtemp(join(tmpdir(), "ortholab-kernel-"));
    const file = join(folder, "connection.json");
    const key = randomUUID();
    const ports = await freePorts();
    let client: KernelClient | undefined;
    try {
      await writeFile(file, JSON.stringify({ transport: "tcp", ip: "127.0.0.1", key, ...ports }));
      const child = spawn(
        process.execPath,
        [join(packageRoot, "dist/workbench/kernel/launcher.js"), file, String(process.pid)],
        {
          cwd,
          env: { ...process.env, ...env },
          stdio: ["ignore", "ignore", "inherit"],
        },
      );
      client = new KernelClient(child, key, ports);
      await client.ready();
      return client;
    } catch (error) {
      await client?.close();
      throw error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  private constructor(
    private readonly child: ChildProcess,
    private readonly key: string,
    ports: Record<string, number>,
  ) {
    this.death = once(child, "exit").then(([code, signal]) => {
      throw new InputError(`The kernel died (${signal ?? `exit code ${code}`}).`);
    });
    this.death.catch(() => {});
    this.shell.connect(`tcp://127.0.0.1:${ports.shell_port}`);
    this.iopub.connect(`tcp://127.0.0.1:${ports.iopub_port}`);
    this.iopub.subscribe();
    void this.listen(this.shell);
    void this.listen(this.iopub);
  }

  /** Sends a request, and gives the reply once the kernel is idle and all its output has come. */
  async request<Reply>(
    type: string,
    content: object,
    onOutput: (message: Message) => void = () => {},
  ): Promise<Reply> {
    const header = {
      msg_id: randomUUID(),
      msg_type: type,
      session: this.session,
      username: "",
      date: new Date().toISOString(),
      version: "5.3",
    };
    const exchange = { onOutput } as Exchange;
    const answered = Promise.all([
      // Only a request has a reply: "comm_open", say, has none.
      type.endsWith("_request") && new Promise<object>((resolve) => (exchange.onReply = resolve)),
      new Promise<void>((resolve) => (exchange.onIdle = resolve)),
    ]);
    // Never forgotten: a timer can print long after its cell has ended.
    this.exchanges.set(header.msg_id, exchange);
    const parts = [header, {}, {}, content].map((part) => JSON.stringify(part));
    const signature = createHmac("sha256", this.key).update(parts.join("")).digest("hex");
    await this.shell.send([DELIMITER, signature, ...parts]);
    const [reply] = await Promise.race([answered, this.death]);
    return reply as Reply;
  }

  interrupt(): void {
    this.child.kill("SIGINT");
  }

  async close(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.death.catch(() => {});
    this.shell.close();
    this.iopub.close();
  }

  /** A subscriber misses what was published before it joined, so ask until an answer is whole. */
  private async ready(): Promise<void> {
    const asked: Promise<unknown>[] = [];
    do asked.push(this.request("kernel_info_request", {}));
    while (!(await Promise.race([...asked, setTimeout(250)])));
  }

  private async listen(socket: Dealer | Subscriber): Promise<void> {
    for await (const frames of socket) {
      const { header, parent, content } = contentsOf(frames);
      const exchange = this.exchanges.get(parent.msg_id ?? "");
      if (socket === this.shell) exchange?.onReply?.(content);
      else if (header.msg_type !== "status") exchange?.onOutput({ type: header.msg_type, content });
      else if (content.execution_state === "idle") exchange?.onIdle();
    }
  }
}
