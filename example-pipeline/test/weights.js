// Prints what normalize makes of each unit, beside its definition. werk compares the two.
import {normalize} from '../src/normalize/index.js'

for (const [unit, expected] of Object.entries({kg: 1000, g: 1, lb: 453.59237})) {
  const [{kg}] = normalize(`p1,acme,1000,${unit}`)
  console.log(JSON.stringify({unit, expected, actual: kg}))
}
