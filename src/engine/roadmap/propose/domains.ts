// A domain is an investigator and a checklist, and nothing else.

import type {DomainSettings} from '../../config/roadmap.ts'
import {SETTINGS_FILE, type Settings} from '../../config/settings.ts'
import {WerkError} from '../../errors.ts'
import {suggestion} from '../../suggest.ts'

export const DEFAULT_DOMAIN = 'repository'

export interface Domain {
  /** The agent that investigates, if it is not the proposer. */
  readonly investigator?: string | undefined
  /** What it is to find out. */
  readonly investigate: string
  /** What the reviewer asks, beyond feasibility, risks, missing steps and efficiency. */
  readonly checklist: readonly string[]
}

export const DOMAINS: Readonly<Record<string, Domain>> = {
  repository: {
    investigate:
      'Read the code that the idea touches, its callers and its tests, and find how the project is built and checked. ' +
      'From the records, find what was tried before, what failed and what is still open. Say what exists already.',
    checklist: [
      'Does a step build something that the repository has already?',
      'Does each step have a check that fails today, and passes only once the step is done?',
      'Does the project still build and pass its tests after each step?',
      'Does the plan repeat what the records show to have failed?',
    ],
  },
  'web-app': {
    investigate:
      'There may be nothing to read yet. Work out the constraints that follow from the idea: who uses it, what it ' +
      'stores, who may see what, where it runs and what it must talk to. Note any stack that the folder has chosen.',
    checklist: [
      'Is the scope the least that serves the idea, and is what it leaves out named?',
      'Does the first phase end in a slice that someone can use on its own?',
      'Does the first step set up the tests that the later checks need?',
    ],
  },
  competition: {
    investigate:
      'Find the data and its columns, how train and test were split, the metric, the rules and deadline, what a ' +
      'submission looks like, and what is known of the leaderboard and of any baseline here.',
    checklist: [
      'Could a feature leak the target, through time, through groups or by being fitted on all the data?',
      'Is the validation split made as the test split was, so that it predicts the leaderboard?',
      'Is a valid baseline submitted before anything is tuned?',
    ],
  },
  portfolio: {
    investigate:
      'Find the positions, cash, fees, taxes and limits of the account, and the market data at hand, with its date. ' +
      'Read only: place no order.',
    checklist: [
      'What is the exposure to one holding, sector or currency, and what is the worst loss that the plan allows?',
      "Can the account's costs bear the frequency of trades that the plan implies?",
      'Is every step that moves money left to a person, with no check that trades?',
    ],
  },
}

/** An entry in werk.yaml adds a domain, or adjusts the shipped one of its name. */
export function domainOf(typed: string, {roadmap}: Settings): Domain & {readonly name: string} {
  const name = typed.toLowerCase()
  const own = new Map<string, DomainSettings>(
    Object.entries(roadmap.domains).map(([key, each]) => [key.toLowerCase(), each]),
  )
  const [shipped, added] = [Object.hasOwn(DOMAINS, name) ? DOMAINS[name] : undefined, own.get(name)]
  if (shipped !== undefined || added !== undefined) {
    return {
      name,
      investigator: added?.investigator,
      investigate: added?.investigate ?? shipped?.investigate ?? 'Find what a plan for the idea has to rest on.',
      checklist: [...(shipped?.checklist ?? []), ...(added?.checklist ?? [])],
    }
  }
  const names = [...new Set([...Object.keys(DOMAINS), ...own.keys()])]
  throw new WerkError(`There is no domain "${typed}"`, {
    code: 'unknown-domain',
    hint:
      suggestion(name, names) ?? `Use one of ${names.join(', ')}, or add it under roadmap.domains in ${SETTINGS_FILE}.`,
  })
}
