import { Command } from "commander";

export const command: Command = new Command("convert").description("not built yet");
