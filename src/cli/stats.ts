import { Command } from "commander";

export const command: Command = new Command("stats").description("not built yet");
