#!/usr/bin/env node
// The command line's entry. Each command is loaded on demand, so that `repair` does not compile the config's schema.
import { CommanderError, program } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { reasonOf } from '../core/failure.ts'
import { EXIT } from './exit.ts'

program
  .name(manifest.name)
  .description('Checks the config of the dsh-chat-edit plugin, and repairs sessions that DSH 0.1 refuses to load.')
  .version(manifest.version)
  .showHelpAfterError('Add --help for the usage.')
  .addHelpText(
    'afterAll',
    `
Exit codes:
  ${EXIT.fine}  the config is valid, or no log is left to repair
  ${EXIT.problemsFound}  the config has errors, or a log still holds unknown event types
  ${EXIT.failed}  wrong usage, DSH is running, or a file is corrupt or cannot be read or written`,
  )
  .exitOverride()

program
  .command('check')
  .description("validate the plugin's row in a patch file, and print the config that results")
  .argument('<patch-file...>', 'a cordis.patch.yml or a --patch layer; several apply in the order given')
  .action(async (files: string[]) => {
    const { check } = await import('./check/check.ts')
    process.exitCode = check(files)
  })

program
  .command('repair')
  .description("mark another plugin's events as ignorable, so that DSH 0.1 loads their sessions again")
  .argument('[event-type...]', 'the types to mark; with none, the unknown types are listed')
  .option('--write', 'back up and rewrite the logs (refused while DSH runs); without it nothing changes')
  .option('--sessions <folder>', 'the folder of session logs (default: $DSH_HOME/sessions, or ~/.dsh/sessions)')
  .action(async (types: string[], options: { write?: boolean; sessions?: string }) => {
    const { repair } = await import('./repair/repair.ts')
    process.exitCode = await repair(types, options)
  })

try {
  await program.parseAsync()
} catch (error) {
  // Commander has printed its own errors, and throws after --help too.
  if (!(error instanceof CommanderError)) console.error(`error: ${reasonOf(error)}`)
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.failed
}
