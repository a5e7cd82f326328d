/**
 * Takes one sample of each subject in turn, so that a change in the machine's load hits all
 * alike. Each round begins with another subject, so that none is always first.
 */
export async function interleave<T>(
  subjects: T[],
  rounds: number,
  sample: (subject: T) => Promise<number>,
): Promise<number[][]> {
  const samples = subjects.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < subjects.length; turn++) {
      const index = (round + turn) % subjects.length;
      samples[index].push(await sample(subjects[index]));
    }
  }
  return samples;
}

/** By nearest rank, so the figure is one that was measured. */
export function percentile(samples: number[], percent: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1];
}
