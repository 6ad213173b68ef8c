// Collects the figures, and prints them as Markdown.

export function median(values) {
  const sorted = values.toSorted((one, other) => one - other)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/**
 * Runs the steps in turn, `runs` times after a round that warms up. Each step gives named figures.
 * The order reverses each round, so that no step always follows the same one.
 */
export async function interleave(runs, ...steps) {
  const samples = {}
  for (let run = 0; run <= runs; run++) {
    for (const step of run % 2 ? steps.toReversed() : steps) {
      const figures = await step(run)
      if (run > 0) for (const [name, value] of Object.entries(figures)) (samples[name] ??= []).push(value)
    }
  }
  const each = summarise => Object.fromEntries(Object.entries(samples).map(([name, all]) => [name, summarise(all)]))
  return { ...each(median), worst: each(all => Math.max(...all)) }
}

/** Interleaves one measurement over several subjects. Gives each figure's medians, in the order of the subjects. */
export async function sideBySide(runs, subjects, measure) {
  const names = new Set()
  const steps = subjects.map((subject, index) => async () => {
    const figures = Object.entries(await measure(subject))
    return Object.fromEntries(figures.map(([name, value]) => (names.add(name), [`${index} ${name}`, value])))
  })
  const medians = await interleave(runs, ...steps)
  return Object.fromEntries([...names].map(name => [name, subjects.map((_, index) => medians[`${index} ${name}`])]))
}

export const number = value => value.toLocaleString('en-US', { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 })

export const ms = value => `${number(value)} ms`

const table = (head, rows) =>
  rows.length === 0 ? [] : [[head, head.map(() => '---'), ...rows].map(row => `| ${row.join(' | ')} |`).join('\n')]

export function createReport(onRow) {
  const goals = []
  const phases = []
  const features = []
  const add = (rows, row) => (rows.push(row), onRow(row.join(' | ')))

  const report = {
    goal: (what, measured, goal, met) => add(goals, [what, measured, goal, met ? 'met' : '**missed**']),

    /** A goal that `value` be at most `limit` times `reference`. */
    ratio(what, value, reference, referenceName, limit, unit = ms) {
      const ratio = value / reference
      const measured = `${unit(value)} / ${unit(reference)} = ${ratio.toFixed(2)}`
      report.goal(what, measured, `≤ ${limit} × ${referenceName}`, ratio <= limit)
    },

    /** The parts of an edit's time to the model request, beside a plain send and the baseline. */
    phases: (what, ...times) => add(phases, [what, ...times.map(ms)]),

    /** A time that has no goal. */
    feature: (what, sizes, small, large) => add(features, [what, sizes, ms(small), ms(large)]),

    /** The same for each figure of `sideBySide`. */
    features: (sizes, times) => Object.entries(times).forEach(([what, pair]) => report.feature(what, sizes, ...pair)),

    markdown: () =>
      [
        ...table(['What', 'Measured', 'Goal', 'Result'], goals),
        ...table(
          [
            'Send to model request',
            'Check and merge',
            'DSH creates the session',
            'Store and verify',
            "DSH's first step",
            'Plain send',
            'Baseline',
          ],
          phases,
        ),
        ...table(['Feature', 'Small / large', 'Small', 'Large'], features),
      ].join('\n\n'),
  }
  return report
}
