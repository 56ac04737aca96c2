import { Command } from "commander";

export const command: Command = new Command("bench").description("not built yet");
