import { Command } from "commander";

export const command: Command = new Command("analyze").description("not built yet");
