import {publish} from './publish/index.js'

console.log(publish('p1,acme,2,kg\np2,globex,10,lb\np3,nobody,1,kg'))
