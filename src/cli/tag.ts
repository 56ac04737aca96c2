import { Command } from "commander";

export const command: Command = new Command("tag").description("not built yet");
