import { createHash } from "node:crypto";

/** How a page's Content-Security-Policy names a script or style that the page holds. */
export function policyHashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
