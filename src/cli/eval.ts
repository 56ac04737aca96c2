import { Command } from "commander";

export const command: Command = new Command("eval").description("not built yet");
