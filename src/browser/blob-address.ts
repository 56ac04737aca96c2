let address: string | undefined;

/**
 * Where workers load their script from, reached as `#worker-address`. The script travels as a string, so it
 * needs no bundler setting, may come from another origin, and is fetched only by an application that starts one.
 */
export async function workerAddress(): Promise<string> {
  const { default: script } = await import("../generated/worker-script.ts");
  address ??= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  return address;
}
