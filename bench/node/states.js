import { StateMachine } from 'aws-local-stepfunctions';

// The library needs this, which Node.js has from version 22.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

export function machine({ document, input }) {
  let calls = 0;
  const echo = async (given) => (calls++, given);
  // A state without a handler would call AWS Lambda.
  const taskResourceLocalHandlers = Object.fromEntries(Object.keys(document.States).map((state) => [state, echo]));
  const chain = new StateMachine(document);
  const once = () => chain.run(input, { overrides: { taskResourceLocalHandlers } }).result;
  return {
    observe: async () => ({ result: await once(), calls }),
    run: async (n) => {
      for (let i = 0; i < n; i++) await once();
    },
  };
}
