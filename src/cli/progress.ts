export interface ProgressBar {
  update(fraction: number, text: string): void;
  stop(): void;
}

/** A bar on standard error if that is a terminal, and otherwise nothing. It draws without the event loop. */
export async function startProgressBar(): Promise<ProgressBar> {
  if (!process.stderr.isTTY) return { update() {}, stop() {} };
  const { default: cliProgress } = await import("cli-progress");
  const bar = new cliProgress.SingleBar(
    { format: "{bar} {percentage}% {text}", barsize: 24, clearOnComplete: true, linewrap: true },
    cliProgress.Presets.shades_classic,
  );
  bar.start(1, 0, { text: "" });
  return { update: (fraction, text) => bar.update(fraction, { text }), stop: () => bar.stop() };
}
