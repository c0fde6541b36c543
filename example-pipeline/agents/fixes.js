// What a model would be expected to come up with, for each of the two faults.
export const FIXES = {
  'normalize->enrich': {
    proposal: {
      fix_description: 'The table holds pounds per kilogram, where it needs kilograms per pound: 0.45359237.',
      files_touched: ['src/normalize/index.js'],
      blast_radius: 'local+reversible',
      verify_strategy: 'b',
      verify_strategy_rationale: 'The pound has an exact definition to compare with.',
    },
    edits: [['src/normalize/index.js', 'lb: 2.20462262', 'lb: 0.45359237']],
  },
  'enrich->score': {
    proposal: {
      fix_description: 'Have enrich mark a missing contract as null, and have score leave such parcels out.',
      files_touched: ['src/enrich/index.js', 'src/score/index.js'],
      blast_radius: 'local+reversible',
      verify_strategy: 'a',
      verify_strategy_rationale: 'One parcel without a contract shows it.',
      questions: [
        {
          question: 'Should a parcel without a contract be left off the invoice, or fail the whole run?',
          recommended: 'Leave it off, so that one bad line does not hold up the others.',
        },
      ],
    },
    edits: [
      ['src/enrich/index.js', "?? ''", '?? null'],
      [
        'src/score/index.js',
        'enrich(feed).map(',
        'enrich(feed)\n    .filter(({source}) => source !== null)\n    .map(',
      ],
    ],
  },
}

/** The fix for the wire that a brief is about. */
export function fixFor(brief) {
  return FIXES[/(\w+->\w+) is red/.exec(brief)[1]]
}
