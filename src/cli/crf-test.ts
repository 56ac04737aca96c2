import { Command } from "commander";

export const command: Command = new Command("crf_test").description("not built yet");
