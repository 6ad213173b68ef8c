// A plain `npm test` has time to repeat only a few browser tests on the stand-in.
import { beforeEach } from 'vitest'

beforeEach(({ task, skip }) => skip(!task.tags.includes('both-lines'), 'runs with DSH_LINE=0.2'))
