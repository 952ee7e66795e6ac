import { compileJsonQuery } from '@jarenjs/json';

export function query({ document, input }) {
  const compiled = compileJsonQuery(document.nodes.query.query);
  return {
    observe: () => compiled(input),
    run: (n) => {
      for (let i = 0; i < n; i++) compiled(input);
    },
  };
}
