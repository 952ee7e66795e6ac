// Usage: node measure.js MODULE EXPORT MILLISECONDS < job.json
//
// The export takes the job and returns {observe, run}: observe() gives results for the caller to
// check, and run(n) does n operations. Either may be asynchronous. With 0 ms nothing is timed.
import { json } from 'node:stream/consumers';

const [module, name, milliseconds] = process.argv.slice(2);
const { observe, run } = await (await import(`./${module}.js`))[name](await json(process.stdin));

// Batches grow until reading the clock costs nothing.
async function nanosecondsPerOperation(budget) {
  const start = performance.now();
  let operations = 0;
  let elapsed = 0;
  for (let batch = 1; elapsed < budget; ) {
    await run(batch);
    operations += batch;
    elapsed = performance.now() - start;
    if (elapsed < budget / 20) batch *= 2;
  }
  return (elapsed * 1e6) / operations;
}

const report = { observed: await observe() };
if (Number(milliseconds) > 0) {
  await nanosecondsPerOperation(Math.max(Number(milliseconds), 500)); // for the optimizing compiler
  report.nanoseconds = await nanosecondsPerOperation(Number(milliseconds));
}
console.log(JSON.stringify(report));
