// Conversations: their versions, and which one is the head.
import type { MessageFacts, Version } from '../../core/versions/version.ts'
import type { Database } from './database.ts'

export interface ConversationState {
  head: string
  revision: number
  /** The DSH that last moved the head. No other can see what its sessions are doing. */
  process: string
}

interface DescribedSession {
  session: string
  conversation: string
  head: string
  excerpt: string
  time: number
}

const factsOf = (column: string): string =>
  `(SELECT json_object('id', id, 'excerpt', excerpt, 'model', model, 'time', time) FROM messages WHERE id = ${column})`

type Optional = 'after' | 'detail' | 'sent'
type VersionRow = Omit<Version, 'replaced' | 'message' | Optional> &
  Record<'replaced' | 'message', string> &
  Record<Optional, string | null>

export class Conversations {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** A conversation is named by its first session, so one that was never edited is its own. */
  of(session: string): string {
    const sql = 'SELECT conversation FROM versions WHERE session = ?'
    return this.#database.one<{ conversation: string }>(sql, session)?.conversation ?? session
  }

  /** Whether a session is one of several versions. */
  hasVersions(session: string): boolean {
    return (
      this.#database.one('SELECT 1 FROM versions WHERE session = ?1 OR conversation = ?1 LIMIT 1', session) !==
      undefined
    )
  }

  state(conversation: string): ConversationState {
    const sql = 'SELECT head, revision, process FROM conversations WHERE id = ?'
    return this.#database.one(sql, conversation) ?? { head: conversation, revision: 0, process: '' }
  }

  /** Of the conversation that a session is in, the first session first. */
  sessionsOf(session: string): string[] {
    const conversation = this.of(session)
    const sql = 'SELECT session FROM versions WHERE conversation = ? ORDER BY number'
    return [conversation, ...this.#database.all<{ session: string }>(sql, conversation).map(row => row.session)]
  }

  versionsIn(conversation: string): Version[] {
    return this.#versions('conversation = ?', conversation)
  }

  /** Undefined for a conversation's first session. */
  versionOf(session: string): Version | undefined {
    return this.#versions('session = ?', session)[0]
  }

  /** A session's version, then its source's, and so on. */
  *leadingTo(session: string): Generator<Version> {
    for (let made = this.versionOf(session); made; made = this.versionOf(made.source)) yield made
  }

  versionOfRequest(requestId: string): Version | undefined {
    return this.#versions('request = ?', requestId)[0]
  }

  /** The versions whose message is not yet known to be in their transcript. */
  notBegunIn(conversation: string): Version[] {
    return this.#versions('conversation = ? AND NOT begun', conversation)
  }

  /** The sessions of those versions, in all conversations. */
  notBegun(): string[] {
    return this.#database
      .all<{ session: string }>('SELECT session FROM versions WHERE NOT begun')
      .map(row => row.session)
  }

  /** By session, for all conversations: the message that sets it apart. */
  describeSessions(): Map<string, DescribedSession> {
    const rows = this.#database.all<DescribedSession>(`
      SELECT described.*, head FROM (
        SELECT session, conversation, excerpt, time FROM versions JOIN messages ON id = message
        UNION ALL
        SELECT conversation, conversation, excerpt, time FROM versions JOIN messages ON id = replaced
        WHERE number IN (SELECT min(number) FROM versions GROUP BY conversation)
      ) described JOIN conversations ON id = conversation`)
    return new Map(rows.map(row => [row.session, row]))
  }

  add(version: Version): void {
    const { session, source, kind, replaced, message, position, requestId, after, detail, sent } = version
    const conversation = this.of(source)
    this.touch(conversation)
    this.#addMessage(replaced)
    this.#addMessage(message)
    this.#database.run(
      `INSERT INTO versions (conversation, session, source, kind, replaced, message, position, request, after, detail, sent, begun)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      conversation,
      session,
      source,
      kind,
      replaced.id,
      message.id,
      position,
      requestId,
      after ?? null,
      detail ?? null,
      sent ?? null,
      Number(sent === undefined),
    )
  }

  /** Notes the message that a version's own transcript starts with. */
  begin(session: string, message: MessageFacts): void {
    this.#addMessage(message)
    this.#database.run('UPDATE versions SET message = ?, begun = 1 WHERE session = ?', message.id, session)
  }

  setHead(session: string, process: string): void {
    this.#database.run(
      'UPDATE conversations SET head = ?, process = ? WHERE id = ?',
      session,
      process,
      this.of(session),
    )
  }

  /** Starts a new revision. */
  touch(conversation: string): void {
    this.#database.run(
      'INSERT INTO conversations (id, head, revision) VALUES (?1, ?1, 1) ON CONFLICT DO UPDATE SET revision = revision + 1',
      conversation,
    )
  }

  #addMessage({ id, excerpt, model, time }: MessageFacts): void {
    this.#database.run('INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?)', id, excerpt, model, time)
  }

  #versions(condition: string, value: string): Version[] {
    const sql = `
      SELECT session, source, kind, ${factsOf('replaced')} AS replaced, ${factsOf('message')} AS message, after, position,
        request AS requestId, detail, sent
      FROM versions WHERE ${condition} ORDER BY number`
    return this.#database.all<VersionRow>(sql, value).map(({ replaced, message, after, detail, sent, ...row }) => ({
      ...row,
      replaced: JSON.parse(replaced),
      message: JSON.parse(message),
      ...(after !== null && { after }),
      ...(detail !== null && { detail }),
      ...(sent !== null && { sent }),
    }))
  }
}
