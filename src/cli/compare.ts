import { Command } from "commander";

export const command: Command = new Command("compare").description("not built yet");
