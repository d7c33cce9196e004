// Node loads this into each process of the user's command. It follows the runners, and does nothing until one runs a test file.
"use strict";

if (process.env.CODEBRIDGE_RECORDING) {
  try {
    const { Recorder } = require("./recorder.cjs");
    const recorder = new Recorder(process.env.CODEBRIDGE_RECORDING);
    require("./effects.cjs").watchEffects(recorder);
    for (const follow of require("./runners.cjs")) recorder.guarded(follow, recorder);
  } catch {
    // The tests must run all the same. `record` says that nothing was recorded.
  }
}
