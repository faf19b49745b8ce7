import { randomUUID } from "node:crypto";
import type { Progress } from "../../core/host";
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
  if (task.ended) return `<div>${text}</div>`;
  // With no value, a browser draws the bar that has no end in sight.
  const extent = task.total ? ` value="${Number(task.done)}" max="${Number(task.total)}"` : "";
  const bar = `<progress${extent} style="width:180px;vertical-align:middle"></progress>`;
  return `<div>${bar} ${text}</div>${task.curve ? sparkline(task.curve) : ""}`;
}

/** An outer task is silent while an inner one works, but its clock runs on. */
function asOf(task: Progress, elapsedSeconds: number): Progress {
  if (task.ended) return task;
  const secondsLeft = task.secondsLeft && task.secondsLeft - (elapsedSeconds - task.elapsedSeconds);
  return { ...task, elapsedSeconds, secondsLeft };
}

function draw(tasks: Progress[]): MimeBundle {
  const plain = { "text/plain": tasks.map(describe).join("\n") };
  if (tasks.every(({ ended }) => ended)) return plain;
  return { ...plain, "text/html": `<div ${NO_MATH}>${tasks.map(toHtml).join("")}</div>` };
}

/**
 * An `onProgress` that draws bars in place. Tasks that overlap share one output, an inner task
 * leaves no line of its own, and a very short one is never shown. Make a new one for each cell:
 * a task that was killed sends no last report.
 */
export function progressDisplay(publish: Publish): (progress: Progress) => void {
  const tasks = new Map<string, Progress & { started: number }>();
  let displayId: string | undefined;
  let lastUpdate = -Infinity;

  return (progress) => {
    const now = performance.now() / 1000;
    const started = tasks.get(progress.id)?.started ?? now - progress.elapsedSeconds;
    tasks.set(progress.id, { ...progress, started });
    const running = [...tasks.values()].filter(({ ended }) => !ended);
    if (progress.ended && running.some((outer) => outer.started < started)) {
      tasks.delete(progress.id);
    }

    const isOver = running.length === 0;
    const shown = [...tasks.values()].sort((a, b) => a.started - b.started);
    const isDue = displayId
      ? isOver || now - lastUpdate >= SECONDS_BETWEEN_UPDATES
      : now - shown[0].started >= SECONDS_BEFORE_SHOWING;
    if (isDue) {
      const update = displayId !== undefined;
      displayId ??= randomUUID();
      const current = shown.map((task) => asOf(task, now - task.started));
      publish(draw(current), { id: displayId, update });
      lastUpdate = now;
    }
    if (isOver) {
      tasks.clear();
      displayId = undefined;
    }
  };
}
