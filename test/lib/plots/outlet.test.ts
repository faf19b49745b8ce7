import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Progress } from "../../../lib/core/host";
import { displayable } from "../../../lib/plots/bundle";
import { note } from "../../../lib/plots/note";
import {
  flushOutlet,
  placeholder,
  progressDisplay,
  setOutlet,
  show,
  toBundle,
  type MimeBundle,
  type Publish,
} from "../../../lib/plots/outlet";

/** The outputs that a notebook would hold, with updates applied in place. */
function notebook() {
  const outputs: { id?: string; bundle: MimeBundle }[] = [];
  const sent: MimeBundle[] = [];
  const publish: Publish = (bundle, display) => {
    sent.push(bundle);
    if (display?.update) outputs.find(({ id }) => id === display.id)!.bundle = bundle;
    else outputs.push({ id: display?.id, bundle });
  };
  return { publish, sent, texts: () => outputs.map(({ bundle }) => bundle["text/plain"]) };
}

/** A progress sink on a clock that the test sets. */
function timeline(t: TestContext) {
  const page = notebook();
  const sink = progressDisplay(page.publish);
  let now = 0;
  t.mock.method(performance, "now", () => now * 1000);
  const task =
    (label: string, started: number) =>
    (seconds: number, state: Partial<Progress> = {}) => {
      now = seconds;
      sink({ id: label, label, done: 1, total: 4, elapsedSeconds: seconds - started, ...state });
    };
  return { ...page, task };
}

test("show keeps the order of slow and quick values without being awaited", async (t) => {
  const { publish, texts } = notebook();
  setOutlet(publish);
  t.after(() => setOutlet(undefined));
  const slow = displayable(
    () => "drawing",
    async () => ({ "text/plain": "drawn" }),
  );
  show(slow, note("after"), { plain: 1 }, "100%s");
  assert.deepEqual(texts(), ["drawing", "after", "{ plain: 1 }", "100%s"]);
  await flushOutlet();
  assert.deepEqual(texts(), ["drawn", "after", "{ plain: 1 }", "100%s"]);
});

test("outside a kernel, show prints plain text", (t) => {
  const log = t.mock.method(console, "log", () => {});
  show(note("26 letters"));
  assert.equal(String(log.mock.calls[0].arguments[0]), "26 letters");
});

test("a placeholder takes the values of its last call, however slow an earlier one is", async (t) => {
  const { publish, sent, texts } = notebook();
  setOutlet(publish);
  t.after(() => setOutlet(undefined));
  const picture = (text: string, delay: number) =>
    displayable(
      () => text,
      () => setTimeout(delay, { "text/plain": text, "image/png": "AAAA" }),
    );
  const place = placeholder("Wait.");
  show("below");
  assert.deepEqual(texts(), ["Wait.", "below"]);
  place.show(picture("slow", 20));
  place.show(note("first"), picture("second", 0), "<third>");
  await flushOutlet();
  assert.deepEqual(texts(), ["first\nsecond\n<third>", "below"]);
  assert.match(
    sent.at(-1)!["text/html"] as string,
    />first<.*<img alt="second" src="data:image\/png;base64,AAAA">.*>&#60;third&#62;</,
  );
});

test("outside a kernel, a placeholder prints its text and then its values", (t) => {
  const log = t.mock.method(console, "log", () => {});
  placeholder("Wait.").show(note("26 letters"));
  const printed = log.mock.calls.map((call) => String(call.arguments[0]));
  assert.deepEqual(printed, ["Wait.", "26 letters"]);
});

test("a value from another copy of the library is recognised, and ordinary values are not", () => {
  const older = { [Symbol.for("ortholab.bundle")]: () => ({ "text/plain": "old" }) };
  assert.deepEqual(toBundle(older), { "text/plain": "old" });
  for (const value of [undefined, null, 3, "a", [], { columns: [], values: [], index: [] }]) {
    assert.equal(toBundle(value), undefined);
  }
});

test("a bar shows the time left and the curve, and ends as one line of plain text", (t) => {
  const { task, texts, sent } = timeline(t);
  const train = task("Training <b>", 0);
  const curve = { name: "loss", xLabel: "step", x: [1, 2, 3], y: [3, NaN, 2] };
  train(30, { secondsLeft: 90, note: "loss 2.00", curve });
  assert.deepEqual(texts(), ["Training <b>: 25%, 1 min 30 s left, loss 2.00"]);
  assert.match(sent[0]["text/html"] as string, /<progress value="1" max="4".*<polyline/);
  assert.doesNotMatch(sent[0]["text/html"] as string, /<b>|NaN/);
  train(30.01, { ended: "completed", curve });
  assert.deepEqual(sent.at(-1), { "text/plain": "✓ Training <b>: 30 s" });
  assert.equal(texts().length, 1);
});

test("a thousand reports in ten seconds make at most four updates a second", (t) => {
  const { task, sent } = timeline(t);
  const train = task("Training", 0);
  for (let report = 0; report < 1000; report++) train(report / 100);
  assert.ok(sent.length >= 30 && sent.length <= 40, `${sent.length} updates`);
});

test("inner tasks share the outer one's output and leave no line behind", (t) => {
  const { task, texts } = timeline(t);
  const sweep = task("Sweep", 0);
  sweep(0);
  for (let run = 1; run <= 20; run++) {
    const inner = task(`Run ${run}`, run);
    inner(run + 0.4, { total: undefined });
    assert.match(
      texts()[0],
      new RegExp(`^Sweep: 25%, ${run}(.4)? s so far\nRun ${run}: 0.4 s so far$`),
    );
    inner(run + 0.5, { ended: "completed" });
  }
  sweep(21, { ended: "stopped" });
  assert.deepEqual(texts(), ["✗ Sweep: stopped after 21 s"]);
});

test("forty calls in one cell leave one line, which counts them", (t) => {
  const { task, texts } = timeline(t);
  for (let run = 0; run < 40; run++) {
    const train = task(`Seed ${run}`, 3 * run);
    train(3 * run + 1);
    assert.equal(texts()[0].split("\n").at(-1), `Seed ${run}: 25%, 1.0 s so far`);
    train(3 * run + 2, { ended: "completed" });
    task("Loading", 3 * run + 2)(3 * run + 2.1, { ended: "completed" });
  }
  assert.deepEqual(texts(), ["✓ 40 calls in 1 min 20 s: Seed 0; …; Seed 39"]);
  task("Last", 200)(201, { ended: "stopped" });
  assert.deepEqual(texts(), ["✗ 41 calls in 1 min 21 s, 1 stopped: Seed 0; …; Last"]);
});

test("a task that is over in a moment leaves no output", (t) => {
  const { task, texts } = timeline(t);
  const load = task("Loading", 0);
  load(0);
  load(0.1, { ended: "completed" });
  assert.deepEqual(texts(), []);
});
