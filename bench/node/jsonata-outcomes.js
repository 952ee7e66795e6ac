// Usage: node jsonata-outcomes.js < job.json
//
// Prints a line for each expression and input: it has a "value", an "error", or neither for undefined.
import { json } from 'node:stream/consumers';
import jsonata from 'jsonata';

const isFunction = (part) => typeof part === 'function' || part?._jsonata_lambda || part?._jsonata_function;

// A state's output is JSON, which has neither functions nor infinities.
function onlyJSON(_, part) {
  if (isFunction(part) || (typeof part === 'number' && !Number.isFinite(part))) throw new Error('the result is not JSON');
  return part;
}

function hasHoles(part) {
  if (Array.isArray(part) && part.includes(undefined)) return true;
  return typeof part === 'object' && part !== null && !isFunction(part) && Object.values(part).some(hasHoles);
}

const { expressions, inputs } = await json(process.stdin);
for (const expression of expressions) {
  for (const input of inputs) {
    try {
      // An evaluation can leave marks on its input's arrays, so each gets a copy.
      const value = await jsonata(expression).evaluate(undefined, { states: { input: structuredClone(input) } });
      console.log(JSON.stringify({ value, holes: hasHoles(value) }, onlyJSON));
    } catch (error) {
      console.log(JSON.stringify({ error: `${error.code}: ${error.message}` }));
    }
  }
}
