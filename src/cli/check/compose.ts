// Applies patches by DSH's rules, to find the rows of this plugin that DSH would load.
import { distance } from 'fastest-levenshtein'
import { error, note, type Finding } from './finding.ts'
import { isMapping, itemsOf, type Located } from './patch-file.ts'

const PACKAGE = 'dsh-chat-edit'
const ROW_ID = 'chat-edit'
const ROW_KEYS = ['id', 'name', 'config', 'disabled', 'group', 'inject', 'intercept', 'isolate']

export interface Row {
  id: unknown
  name: unknown
  /** Missing for a row of a layer that was not given. */
  inserted?: Located
  isGroup: boolean
  config?: Located
  disabled?: Located
  parent?: Row
  children: Row[]
}

export function compose(patches: Located[]): { rows: Row[]; findings: Finding[] } {
  const findings: Finding[] = []
  const root = outsideRow(undefined)
  /** The row that the package's own layer inserts. */
  const installed: Row = { ...outsideRow(ROW_ID), name: PACKAGE, isGroup: false }
  const byId = new Map<unknown, Row>([[ROW_ID, installed]])
  const ourIds = new Set<unknown>()

  function create(entry: Located, parent: Row): Row {
    const [id, name] = [entry.get('id').value, entry.get('name').value]
    const row: Row = { id, name, parent, inserted: entry, isGroup: false, children: [] }
    // The list in the config of someone else's row need not be a list of rows.
    const mustBeRow = parent === root || parent.inserted !== undefined
    if (mustBeRow && !isMapping(entry.value))
      findings.push(error(entry, 'each row must be a mapping with an id and a name'))
    if (isOurs(row) && !name) findings.push(error(entry, `an inserted row needs "name: ${PACKAGE}"`))
    if (isOurs(row)) ourIds.add(id)
    assign(row, entry)
    return row
  }

  function assign(row: Row, entry: Located): void {
    const [config, disabled, group] = [entry.get('config'), entry.get('disabled'), entry.get('group').value]
    if (group !== undefined) row.isGroup = Boolean(group)
    if (isOurs(row)) findings.push(...strayKeys(entry))
    if (disabled.value !== undefined) row.disabled = disabled
    if (config.value === undefined) return
    if (isOurs(row) && row.config)
      findings.push(note(row.config, `this config has no effect: the one at ${config.place} replaces all of it`))
    row.config = config
    if (row.isGroup || row.name === 'cordis:group') row.children = itemsOf(config).map(child => create(child, row))
  }

  /** Only inserted rows can be patched later; those that an override puts into a group cannot. */
  function index(row: Row): void {
    if (row.id) byId.set(row.id, row)
    if (row.isGroup) row.children.forEach(index)
  }

  /** An id that these files do not insert is taken to be a row of DSH or of another plugin. */
  function find(id: unknown): Row {
    const row = byId.get(id) ?? outsideRow(id)
    if (!byId.has(id)) root.children.push(row)
    byId.set(id, row)
    return row
  }

  function insert(list: Located, id: Located): void {
    const parent = id.value ? find(id.value) : root
    if (!Array.isArray(list.value)) findings.push(error(list, 'insert takes a list of rows, each starting with "- "'))
    const rows = itemsOf(list).map(entry => create(entry, parent))
    if (parent.isGroup) {
      for (const row of rows) {
        parent.children.push(row)
        index(row)
      }
    } else if (isOurs(parent) || rows.some(isOurs)) {
      findings.push(error(id, `DSH skips this insert, since "${id.value}" is not a group`))
    }
  }

  function override(patch: Located): void {
    const [id, name] = [patch.get('id'), patch.get('name')]
    const target = byId.get(id.value)
    if (!id.value || (!target && (name.value === PACKAGE || resemblesOurs(id.value)))) {
      const reason = id.value ? `no row has the id "${id.value}"` : 'it has no id'
      findings.push(error(id, `DSH skips this patch, since ${reason}. The plugin's row is "${ROW_ID}"`))
    } else if (!target && ourIds.has(id.value)) {
      findings.push(error(id, 'DSH skips this patch, since only a row that came with an insert can be patched'))
    } else if (target?.name && name.value && name.value !== target.name) {
      if (isOurs(target)) findings.push(error(name, `DSH skips this patch, since the row's name is "${target.name}"`))
    } else {
      assign(find(id.value), patch)
    }
  }

  for (const patch of patches) {
    if (patch.get('insert').value) insert(patch.get('insert'), patch.get('id'))
    else override(patch)
  }

  const inserted = descendants(root).filter(isOurs)
  findings.push(...insertFindings(inserted))
  const showInstalled = inserted.length === 0 || installed.config || installed.disabled
  return { rows: showInstalled ? [installed, ...inserted] : inserted, findings }
}

function outsideRow(id: unknown): Row {
  return { id, name: undefined, isGroup: true, children: [] }
}

function isOurs({ id, name }: Row): boolean {
  return name === PACKAGE || id === ROW_ID
}

function resemblesOurs(id: unknown): boolean {
  const bare = String(id)
    .trim()
    .toLowerCase()
    .replace(/^dsh.?/, '')
  // Two letters that have swapped places are two edits.
  return distance(bare, ROW_ID) <= (bare.length === ROW_ID.length ? 2 : 1)
}

function descendants(row: Row): Row[] {
  return row.children.flatMap(child => [child, ...descendants(child)])
}

/** DSH keeps any key on a row and says nothing, so a setting that is indented too little would be lost silently. */
function strayKeys(entry: Located): Finding[] {
  return Object.keys(isMapping(entry.value) ? entry.value : {})
    .filter(key => key !== 'insert' && !ROW_KEYS.includes(key))
    .map(key =>
      error(entry.get(key), `${key}: DSH ignores this key. Settings go under config. Allowed: ${ROW_KEYS.join(', ')}`),
    )
}

function insertFindings(rows: Row[]): Finding[] {
  return rows.flatMap(({ id, parent, inserted }, position) => {
    if (!inserted) return []
    if (id && rows.findIndex(row => row.id === id && row.parent === parent) < position)
      return error(inserted, `DSH does not start when the id "${id}" is inserted twice`)
    return note(
      inserted,
      `"dsh plugin add" inserts the plugin's row already. After that, use "- id: ${ROW_ID}" with no insert`,
    )
  })
}
