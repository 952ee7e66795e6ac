import { compileStatechart } from '@jarenjs/flow';
import { createActor, createMachine, SimulatedClock } from 'xstate';

// Drives a chart through the job's cycle. describe() is asked after each step of the first rounds.
function drive({ cycle, rounds }, step, describe) {
  let next = 0;
  const run = (n) => {
    for (let i = 0; i < n; i++) {
      step(cycle[next]);
      if (++next === cycle.length) next = 0;
    }
  };
  const observe = () => Array.from({ length: rounds * cycle.length }, () => {
    run(1);
    const { active, effects } = describe();
    return [...active.toSorted(), ...effects.map((effect) => `!${effect.run}${JSON.stringify(effect.with) ?? ''}`)].join(' ');
  });
  return { observe, run };
}

export function jaren(job) {
  const { context } = job;
  const chart = compileStatechart(job.document);
  let now = 0;
  let result = chart.start({ now, context });
  const step = ({ event, payload, advance }) => {
    result = advance
      ? chart.advance(result.state, (now += advance), { context })
      : chart.step(result.state, event, { now, payload, context });
  };
  return drive(job, step, () => ({ active: result.state.active, effects: result.effects }));
}

// Each workload as an XState machine, which asks for effects through emit.
const machines = {
  ring: ({ document }) => ({
    initial: document.initial,
    states: Object.fromEntries(document.transitions.map(({ from, event, to }) => [from, { on: { [event]: to } }])),
  }),

  guarded: ({ context: account }, emit) => ({
    initial: 'cart',
    context: account,
    states: {
      cart: { on: { submit: [
        { target: 'review', guard: ({ event, context }) => event.payload.amount > context.limit && context.tier !== 'gold' },
        { target: 'approved', guard: ({ event }) => event.payload.amount > 0 },
      ] } },
      review: { on: { approve: { target: 'approved', guard: ({ event }) => event.payload.role === 'manager' } } },
      approved: { on: { pay: {
        target: 'paid',
        guard: ({ event, context }) => event.payload.amount >= context.total && event.payload.currency === context.currency,
        actions: ({ event, context }) => emit('charge', { order: context.id, amount: event.payload.amount }),
      } } },
      paid: { on: { ship: { target: 'shipped', guard: ({ context }) => context.stock > 0 } } },
      shipped: { on: { reset: 'cart' } },
    },
  }),

  player: (_, emit) => ({
    initial: 'off',
    states: {
      off: { on: { power: 'on.memory' } },
      on: {
        type: 'parallel',
        entry: () => emit('wake'),
        exit: () => emit('sleep'),
        on: { power: 'off' },
        states: {
          memory: { type: 'history', history: 'deep' },
          playback: { initial: 'stopped', states: {
            stopped: { on: { play: 'playing' } },
            playing: { entry: () => emit('startAudio'), exit: () => emit('stopAudio'), on: { pause: 'paused', stop: 'stopped' } },
            paused: { on: { play: 'playing', stop: 'stopped' } },
          } },
          volume: { initial: 'audible', states: { audible: { on: { mute: 'muted' } }, muted: { on: { mute: 'audible' } } } },
          display: { initial: 'bright', states: { bright: { after: { 5000: 'dim' } }, dim: { on: { play: 'bright' } } } },
        },
      },
    },
  }),
};

const leaves = (value) => (typeof value === 'string' ? [value] : Object.values(value).flatMap(leaves));

export function xstate(job) {
  const effects = [];
  const clock = new SimulatedClock();
  const machine = createMachine(machines[job.workload](job, (run, argument) => effects.push({ run, with: argument })));
  const actor = createActor(machine, { clock }).start();
  const step = ({ event, payload, advance }) => {
    effects.length = 0;
    if (advance) clock.increment(advance);
    else actor.send({ type: event, payload });
  };
  return drive(job, step, () => ({ active: leaves(actor.getSnapshot().value), effects }));
}
