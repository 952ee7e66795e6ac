// Usage: node jsonata-outcomes.js < job.json
//
// Prints a line for each expression and input: it has a "value", an "error" with its "code" if there is one,
// "endless" if the evaluation had to be stopped, or nothing for undefined.
import { json } from 'node:stream/consumers';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';
import jsonata from 'jsonata';

// Processor time, which a busy machine does not stretch.
const limitMicroseconds = 1_500_000;

const isFunction = (part) => typeof part === 'function' || part?._jsonata_lambda || part?._jsonata_function;

// A state's output is JSON, which has neither functions nor infinities.
function onlyJSON(_, part) {
  if (isFunction(part) || (typeof part === 'number' && !Number.isFinite(part))) throw new Error('the result is not JSON');
  return part;
}

async function outcome(expression, input) {
  try {
    // An evaluation can change its input's arrays, so each gets a copy.
    const value = await jsonata(expression).evaluate(undefined, { states: { input: structuredClone(input) } });
    return JSON.stringify({ value }, onlyJSON);
  } catch (error) {
    return JSON.stringify({ error: String(error.message), code: error.code });
  }
}

// Prints outcomes from the first on, until one takes too long. Resolves to the number of the next.
function watch(job, first) {
  let next = first;
  let since = process.cpuUsage();
  const worker = new Worker(new URL(import.meta.url), { workerData: { ...job, first } });
  const print = (line) => {
    console.log(line);
    next++;
    since = process.cpuUsage();
  };
  const watchdog = setInterval(() => {
    if (process.cpuUsage(since).user < limitMicroseconds) return;
    worker.off('message', print).terminate();
    print('{"endless":true}');
    clearInterval(watchdog);
  }, 100);
  return new Promise((resolve, reject) => {
    worker.on('message', print).on('error', reject).on('exit', () => {
      clearInterval(watchdog);
      resolve(next);
    });
  });
}

const job = isMainThread ? await json(process.stdin) : workerData;
const cases = job.expressions.flatMap((expression) => job.inputs.map((input) => [expression, input]));
if (isMainThread) {
  for (let next = 0; next < cases.length; ) next = await watch(job, next);
} else {
  for (const [expression, input] of cases.slice(job.first)) parentPort.postMessage(await outcome(expression, input));
}
