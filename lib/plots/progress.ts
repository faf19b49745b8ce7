import { randomUUID } from "node:crypto";
import type { Progress } from "../core/host";
import type { MimeBundle, Publish } from "./bundle";
import { escapeHtml, NO_MATH } from "./html";
import { sparkline } from "./sparkline";

const SECONDS_BEFORE_SHOWING = 0.3;
const SECONDS_BETWEEN_UPDATES = 0.25;

function duration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

function describe(task: Progress): string {
  const { label, done, total, elapsedSeconds, secondsLeft, note, ended } = task;
  const line = (...parts: (string | undefined)[]): string =>
    `${label}: ${parts.filter(Boolean).join(", ")}`;
  const spent = elapsedSeconds < 10 ? `${elapsedSeconds.toFixed(1)} s` : duration(elapsedSeconds);
  if (ended === "completed") return `✓ ${line(spent, note)}`;
  if (ended === "stopped") return `✗ ${line(`stopped after ${spent}`, note)}`;
  const share = total ? `${Math.floor((100 * done) / total)}%` : undefined;
  const time = secondsLeft === undefined ? `${spent} so far` : `${duration(secondsLeft)} left`;
  return line(share, time, note);
}

function toHtml(task: Progress): string {
  const text = escapeHtml(describe(task));
  // With no value, a browser draws the bar that has no end in sight.
  const extent = task.total ? ` value="${Number(task.done)}" max="${Number(task.total)}"` : "";
  const bar = `<progress${extent} style="width:180px;vertical-align:middle"></progress>`;
  return `<div>${bar} ${text}</div>${task.curve ? sparkline(task.curve) : ""}`;
}

/** An outer task is silent while an inner one works, but its clock runs on. */
function asOf(task: Progress, elapsedSeconds: number): Progress {
  const secondsLeft = task.secondsLeft && task.secondsLeft - (elapsedSeconds - task.elapsedSeconds);
  return { ...task, elapsedSeconds, secondsLeft };
}

/** One line for all the calls that a cell has finished. */
function summarise(tasks: Progress[]): string {
  if (tasks.length === 1) return describe(tasks[0]);
  const labels = [...new Set(tasks.map(({ label }) => label))];
  const named = labels.length > 3 ? [labels[0], "…", labels.at(-1)] : labels;
  const spent = duration(tasks.reduce((sum, task) => sum + task.elapsedSeconds, 0));
  const stopped = tasks.filter(({ ended }) => ended === "stopped").length;
  const outcome = `${tasks.length} calls in ${spent}${stopped ? `, ${stopped} stopped` : ""}`;
  return `${stopped ? "✗" : "✓"} ${outcome}: ${named.join("; ")}`;
}

function draw(finished: Progress[], running: Progress[]): MimeBundle {
  const summary = finished.length > 0 ? [summarise(finished)] : [];
  const plain = { "text/plain": [...summary, ...running.map(describe)].join("\n") };
  if (running.length === 0) return plain;
  const html = [...summary.map(escapeHtml), ...running.map(toHtml)].join("");
  return { ...plain, "text/html": `<div ${NO_MATH}>${html}</div>` };
}

/**
 * An `onProgress` that draws a cell's bars in one output, which ends as one line. An inner task and
 * a very short one are not counted there. Make a new one for each cell: a task that was killed sends
 * no last report.
 */
export function progressDisplay(publish: Publish): (progress: Progress) => void {
  const id = randomUUID();
  const tasks = new Map<string, Progress & { started: number }>();
  const finished: Progress[] = [];
  let lastUpdate: number | undefined;
  let showsBars = false;

  return (progress) => {
    const now = performance.now() / 1000;
    const started = tasks.get(progress.id)?.started ?? now - progress.elapsedSeconds;
    if (progress.ended) tasks.delete(progress.id);
    else tasks.set(progress.id, { ...progress, started });
    const running = [...tasks.values()].sort((a, b) => a.started - b.started);
    const oldest = Math.min(started, running[0]?.started ?? started);
    const isLong = now - oldest >= SECONDS_BEFORE_SHOWING;
    if (progress.ended && isLong && started === oldest) finished.push(progress);

    const isRested = now - (lastUpdate ?? -Infinity) >= SECONDS_BETWEEN_UPDATES;
    if (running.length > 0 ? isLong && isRested : isLong || showsBars) {
      const current = running.map((task) => asOf(task, now - task.started));
      publish(draw(finished, current), { id, update: lastUpdate !== undefined });
      [lastUpdate, showsBars] = [now, running.length > 0];
    }
  };
}
