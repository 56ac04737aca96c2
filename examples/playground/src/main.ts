import { startSpeedPanel } from "./speed-panel.ts";
import { adoptModel, chosenTagger, startTagPanel } from "./tag-panel.ts";
import { startTrainPanel } from "./train-panel.ts";

startTagPanel();
startTrainPanel(adoptModel);
startSpeedPanel(chosenTagger);
