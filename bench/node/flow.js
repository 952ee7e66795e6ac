import { compileDag, compileWorkflow } from '@jarenjs/flow';

const repeat = (once) => async (n) => {
  for (let i = 0; i < n; i++) await once();
};

export function dag({ document }) {
  let calls = 0;
  const graph = compileDag(document, { tasks: { noop: () => (calls++, 1) } });
  const once = () => graph.run(1);
  return { observe: async () => ({ result: await once(), calls }), run: repeat(once) };
}

export function workflow({ document, input }) {
  let calls = 0;
  let runs = 0;
  const echo = { version: '1', run: (given) => (calls++, given.input) };
  const chain = compileWorkflow(document, { tasks: { echo } });
  const once = () => chain.run(input, { runId: `run-${runs++}` });
  return { observe: async () => ({ result: (await once()).result, calls }), run: repeat(once) };
}
