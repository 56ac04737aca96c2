import { ModelError } from "../errors.ts";

export async function fetchModel(address: string | URL): Promise<Uint8Array> {
  const response = await fetch(address);
  if (!response.ok) throw new ModelError(`cannot fetch the model ${address}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
