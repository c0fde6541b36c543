import type {Decided} from '../../engine/andon/decide/decisions.ts'
import {oneLine} from '../text.ts'
import {nextLine, summaryLine} from './board.ts'

export function renderDecided(decided: Decided): string {
  return [oneLine(decided.effect), summaryLine(decided), ...nextLine(decided.next)].join('\n')
}
