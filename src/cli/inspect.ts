import { Command } from "commander";

export const command: Command = new Command("inspect").description("not built yet");
