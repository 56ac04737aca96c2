/** `#worker-address` inside the workers' script, which cannot hold a copy of itself. */
export async function workerAddress(): Promise<string> {
  return location.href;
}
