import { Command } from "commander";

export const command: Command = new Command("crf_learn").description("not built yet");
