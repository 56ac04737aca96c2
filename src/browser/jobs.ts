/** The jobs that only a browser's workers can run, reached as `#jobs`. */
export const hostJobs = {};
