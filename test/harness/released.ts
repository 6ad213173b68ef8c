// Loads what release 0.1.0 wrote on DSH 0.1.0-rc.8 and in Chromium: a home whose DSH was killed, and a browser's storage.
// The sample is frozen. Only absolute paths were replaced in it, by `{{workspace}}` and `{{dsh}}`.
import { cp, glob, mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join, sep } from 'node:path'
import { compress, decompress, splitFrames } from '../../src/cli/repair/frames.ts'
import { VISION_MODEL } from './dsh.ts'
import { BLUE, GREEN, RED } from './images.ts'

export const RELEASED_FOLDER = join(import.meta.dirname, '../fixtures/released-format-1')

/**
 * Each conversation has a workspace of its own, so it can be given to `sessions.rows`. A session is `{ id, prompts }`,
 * and `rows` names those that have a sidebar row once the release has started on the sample.
 */
export const RELEASED = {
  preferences: { stopActivity: false },

  /** The second message was edited, that edit was edited, and then the first message. */
  trip: {
    title: 'Trip',
    workspaceId: 'ee087f9e-87b0-4712-be3b-c4a1821a18dd',
    original: {
      id: 'session-b8379427-a5ba-49ae-8ccd-2194105720ee',
      prompts: ['Plan a trip to Lisbon', 'Make it three days'],
    },
    edit: {
      id: 'session-902c4ac4-eec9-4e27-8085-4f78f0159e13',
      prompts: ['Plan a trip to Lisbon', 'Make it five days'],
    },
    editOfEdit: {
      id: 'session-5dc1b5ca-93bf-45fa-9998-97c40f31828f',
      prompts: ['Plan a trip to Lisbon', '改成七天，再加上波尔图'],
    },
    earlierEdit: { id: 'session-d6fa1399-c4e0-4908-995a-293e542d9fa9', prompts: ['Plan a trip to Kyoto'] },
    rows: ['earlierEdit'],
  },

  /** Edited with "Archive original" off, so the original is marked as kept. */
  kept: {
    title: 'Bakery',
    workspaceId: '2b0300c7-5f85-42fd-8414-b45afa5fe048',
    original: { id: 'session-f27929e1-9c1c-4ade-b633-a874b94e24b3', prompts: ['Name a rye bakery'] },
    edit: { id: 'session-20117071-8363-4c6d-b4c8-f7d13ab57853', prompts: ['Name a sourdough bakery'] },
    rows: ['original', 'edit'],
  },

  /** Never edited, and archived through the service, so it is marked as hidden. */
  hidden: {
    title: 'Old notes',
    workspaceId: 'b6d01dc9-134f-4552-ae86-fd6e26a9541d',
    original: { id: 'session-e9d7c258-933a-4716-9002-8f8b176bc111', prompts: ['Sort my old notes'] },
    rows: [],
  },

  /** Edited through the service with no tab open, so the discarded queue still waits for a composer. */
  queue: {
    title: 'Report',
    workspaceId: 'f769be9c-6fa8-43de-9793-c402c813185d',
    original: {
      id: 'session-70b79799-2f60-4815-95ed-f2895d4db837',
      prompts: ['Draft the report', 'Add the figures [hold]'],
    },
    edit: { id: 'session-3562dc08-f2ca-4bb3-aa6f-43b5bad020ca', prompts: ['Draft the report', 'Add the tables'] },
    rows: ['edit'],
    queued: [{ text: 'Then check the totals' }, { text: 'And use this chart', image: GREEN }],
  },

  /** Pending: killed after the stop, before the message reached the branch. The draft has the edit's request id. */
  cutShort: {
    title: 'Migration',
    workspaceId: '8397c44d-8a3a-4f39-92d7-45d53c7e04f4',
    original: {
      id: 'session-84330b6e-3f38-4ca3-b666-44c7bb5a5e2e',
      prompts: ['Plan the migration', 'Run it on staging [hold]'],
    },
    branch: { id: 'session-cd10ef73-8cc6-4389-9c04-3e9015970ea3', prompts: ['Plan the migration'] },
    rows: ['original'],
    queued: [{ text: 'Then tell the team' }],
    draft: { text: 'Run it on a copy' },
  },

  /** Pending: killed with the message in the branch's log. The draft has the edit's request id, so it is spent. */
  sent: {
    title: 'Release notes',
    workspaceId: 'b7b87460-3252-40a9-9e3d-e02dc1e51c54',
    original: { id: 'session-66159b6e-6593-49f8-9f6f-a58be60320b9', prompts: ['List the changes', 'Write the notes'] },
    edit: {
      id: 'session-07a1a44a-cc05-4637-a69b-159a5c0b8be5',
      prompts: ['List the changes', 'Write the notes for users'],
    },
    rows: ['original', 'edit'],
    draft: { text: 'Write the notes for users' },
  },

  /** Its message has a draft, and beside that the empty draft of a retry that never reached the host. */
  drafted: {
    title: 'Logos',
    workspaceId: 'fbf7f823-35d5-4e72-9b7f-3b4d8259468a',
    original: { id: 'session-92af9c12-a138-41aa-b353-1d1d771c93be', prompts: ['Compare these logos'] },
    rows: ['original'],
    draft: {
      text: 'Compare these logos, 用中文回答',
      removed: RED,
      kept: BLUE,
      added: GREEN,
      model: { ...VISION_MODEL, reasoningEffort: 'max' },
    },
  },

  /**
   * The user typed in the edit's composer, pressed ‹ and left at once. The text is on its way to the original.
   * DSH's own saved draft of the edit still has it too, and is marked as stale.
   */
  unsent: {
    title: 'Parser',
    workspaceId: 'c4034655-3f7d-43c7-964f-b6f81859a55d',
    original: { id: 'session-f5de7e1c-5c87-4dbe-a9e9-ccd3f20884e8', prompts: ['Write a parser'] },
    edit: { id: 'session-153abeb9-8fbe-4998-8caf-fc2efe8b02e3', prompts: ['Write a lexer'] },
    rows: ['original'],
    text: 'Now add tests',
  },
}

/** Call it before the first `dsh.start()`. */
export async function installReleasedHome({ home, workspace }) {
  const sample = join(RELEASED_FOLDER, 'home')
  const fill = bytes =>
    Buffer.from(String(bytes).replaceAll('{{workspace}}', () => JSON.stringify(workspace).slice(1, -1)))
  async function copy(from, to, convert) {
    await mkdir(dirname(join(home, to)), { recursive: true })
    await writeFile(join(home, to), convert(await readFile(join(sample, from))))
  }

  await cp(join(sample, 'attachments'), join(home, 'attachments'), { recursive: true })
  for await (const path of glob('storages/*', { cwd: sample })) await copy(path, path, fill)
  for await (const path of glob('sessions/*/*/*', { cwd: sample })) {
    const [, project, ...rest] = path.split(sep)
    await mkdir(join(workspace, project), { recursive: true })
    await copy(path, join('sessions', projectFolder(join(workspace, project)), ...rest), log =>
      Buffer.concat(splitFrames(log).map(frame => compress(fill(decompress(frame)), { isTorn: false }))),
    )
  }
}

/** DSH refuses a log unless its folder is named after the session's working directory, in this way. */
function projectFolder(path) {
  const escape = char => `~${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
  return `--${path
    .replace(/[/\\:]+/g, '-')
    .replace(/^-+/, '')
    .replace(/[^\w.-]/g, escape)}--`
}

/** Call it after `dsh.start()`, which settles the origin, and before `context` opens DSH's page. */
export async function installReleasedBrowser(context, dsh, sample = join(RELEASED_FOLDER, 'browser.json')) {
  const page = await context.newPage()
  await page.route('**/*', route => route.fulfill({ contentType: 'text/html', body: '' }))
  await page.goto(dsh.url)
  await page.evaluate(restoreStorage, await readFile(sample, 'utf8'))
  await page.close()
}

/** Runs in the page. `$file` and `$undefined` stand for the values that JSON lacks. */
async function restoreStorage(json) {
  function revive(value) {
    if (typeof value !== 'object' || value === null) return value
    if (value.$undefined) return undefined
    if (value.$file) {
      const { base64, name, ...options } = value.$file
      return new File([Uint8Array.from(atob(base64), char => char.charCodeAt(0))], name, options)
    }
    if (Array.isArray(value)) return value.map(revive)
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, revive(part)]))
  }

  const saved = revive(JSON.parse(json))
  for (const [key, value] of Object.entries(saved.localStorage)) localStorage.setItem(key, value)
  for (const { name, version, stores } of saved.databases) {
    const request = indexedDB.open(name, version)
    request.onupgradeneeded = () => {
      for (const [storeName, entries] of Object.entries(stores)) {
        const store = request.result.createObjectStore(storeName)
        for (const [key, value] of Object.entries(entries)) store.put(value, key)
      }
    }
    await new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result.close())
      request.onerror = () => reject(request.error)
    })
  }
}
