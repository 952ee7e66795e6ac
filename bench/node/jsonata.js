import jsonata from 'jsonata';

export function query({ expression, input }) {
  const compiled = jsonata(expression);
  const evaluate = () => compiled.evaluate(undefined, { states: { input } });
  return {
    observe: evaluate,
    run: async (n) => {
      for (let i = 0; i < n; i++) await evaluate();
    },
  };
}
