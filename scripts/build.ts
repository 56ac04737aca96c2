import { bundle } from "./bundle.ts";
import { bundleReport } from "./bundle-report.ts";
import { compileKernels } from "./compile-kernels.ts";
import { embedData } from "./embed-data.ts";

await compileKernels();
embedData();
await bundleReport();
await bundle();
