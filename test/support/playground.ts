/** Drives the playground in Chromium as a user would, for the tests and the benchmark. */
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { BrowserContext, Page } from "playwright-core";

export class Playground {
  readonly page: Page;
  /** Errors on the page, and requests for anything but the page and its own blobs. */
  readonly faults: string[] = [];

  constructor(page: Page) {
    this.page = page;
  }

  static async open(context: BrowserContext, file: string): Promise<Playground> {
    const [app, url] = [new Playground(await context.newPage()), pathToFileURL(file).href];
    const { page, faults } = app;
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(blob|file):/.test(request.url()) || faults.push(request.url()));
    await page.goto(url);
    await page.waitForSelector("nav");
    return app;
  }

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async keys(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async choose(label: string, value: string): Promise<void> {
    await this.page.getByLabel(label, { exact: true }).selectOption(value);
  }

  /** Waits for an element that holds some text. */
  sees(text: string | RegExp, selector = "body"): Promise<void> {
    return this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  texts(selector: string): Promise<string[]> {
    return this.page.locator(selector).allTextContents();
  }

  /** Chooses files, and waits until the page has said what they are. */
  async offer(...paths: string[]): Promise<void> {
    await this.page.setInputFiles("header input[type=file]", paths);
    await this.read();
  }

  async read(): Promise<void> {
    await this.page.waitForSelector("dialog[open]:not(:has-text('Reading…'))");
  }

  async add(...paths: string[]): Promise<void> {
    await this.offer(...paths);
    await this.press("Open");
  }

  /** Waits until nothing is being trained, sorted or stored. */
  async rest(): Promise<void> {
    await this.page.waitForSelector(
      "body:not(:has(#training, [aria-busy=true])) #kept:not(:text('Keeping'))",
    );
  }

  async download(button: string): Promise<Buffer> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFileSync(await file.path());
  }
}
