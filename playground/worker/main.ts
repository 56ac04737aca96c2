/** The page's workers. All use of the library is here, so none of it holds up the page. */
import { expose } from "comlink";
import { measure, rank, suggest, tagTyped, useModel } from "./model.ts";
import { shippedTagset } from "./packs.ts";
import { readFile, sentencesRead } from "./reading.ts";
import { scoreFamily, trainModel } from "./training.ts";
import { writeWork } from "./work-file.ts";
import { writeModel, writeSentences } from "./writing.ts";

const services = {
  measure,
  rank,
  readFile,
  scoreFamily,
  sentencesRead,
  shippedTagset,
  suggest,
  tagTyped,
  trainModel,
  useModel,
  writeModel,
  writeSentences,
  writeWork,
};

export type Services = typeof services;

expose(services);
