import { Command } from "commander";

export const command: Command = new Command("export").description("not built yet");
