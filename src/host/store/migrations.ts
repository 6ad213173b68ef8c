// The stored format. Each migration runs once, and `user_version` counts those that have. Never change a released one.

export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE conversations (
    id TEXT PRIMARY KEY,              -- its first session
    head TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    process TEXT NOT NULL DEFAULT ''  -- the sign of life of the DSH that last moved its head
  ) STRICT;

  CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    excerpt TEXT NOT NULL,
    model TEXT NOT NULL,
    time REAL NOT NULL
  ) STRICT;

  CREATE TABLE versions (
    number INTEGER PRIMARY KEY,       -- the order in which they were made
    conversation TEXT NOT NULL REFERENCES conversations,
    session TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    kind TEXT NOT NULL,
    replaced TEXT NOT NULL REFERENCES messages,
    message TEXT NOT NULL REFERENCES messages,
    after TEXT REFERENCES messages,
    position INTEGER NOT NULL,
    request TEXT NOT NULL,
    begun INTEGER NOT NULL DEFAULT 0  -- whether its message is known to be in its transcript
  ) STRICT;
  CREATE INDEX versions_by_conversation ON versions (conversation);
  CREATE INDEX versions_by_request ON versions (request);

  CREATE TABLE marks (session TEXT PRIMARY KEY, mark TEXT NOT NULL) STRICT;

  CREATE TABLE steps (
    number INTEGER PRIMARY KEY,
    operation TEXT NOT NULL,
    conversation TEXT NOT NULL,
    process TEXT NOT NULL,            -- the sign of life of the DSH that runs it
    kind TEXT NOT NULL,
    step TEXT NOT NULL,               -- JSON
    UNIQUE (operation, kind)
  ) STRICT;

  CREATE TABLE handbacks (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,          -- the message's
    conversation TEXT NOT NULL REFERENCES conversations,
    session TEXT NOT NULL,
    content TEXT,                     -- JSON, until it is taken
    taker TEXT
  ) STRICT;
  CREATE INDEX handbacks_by_conversation ON handbacks (conversation);

  CREATE TABLE preferences (key TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT;

  CREATE TABLE imports (format INTEGER PRIMARY KEY, skipped INTEGER NOT NULL) STRICT;
  `,
  `
  CREATE TABLE labels (
    conversation TEXT NOT NULL REFERENCES conversations,
    message TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    folded_name TEXT NOT NULL DEFAULT '',
    hidden INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (conversation, message)
  ) STRICT;

  -- Copied from the logs, so that a list or a search reads none.
  CREATE TABLE prompts (
    conversation TEXT NOT NULL,
    message TEXT NOT NULL,
    session TEXT NOT NULL,            -- the one that it was sent in
    outcome TEXT NOT NULL,
    changes TEXT,                     -- JSON: its words that differ from the message that it replaced
    folded TEXT NOT NULL,             -- in lower case
    text TEXT NOT NULL,
    UNIQUE (conversation, message)
  ) STRICT;
  CREATE INDEX prompts_by_session ON prompts (session);

  -- The sessions whose prompts are yet to be copied.
  CREATE TABLE unread (session TEXT PRIMARY KEY, conversation TEXT NOT NULL) STRICT;
  INSERT INTO unread SELECT DISTINCT conversation, conversation FROM versions;
  INSERT INTO unread SELECT session, conversation FROM versions ORDER BY number;
  CREATE TRIGGER unread_version AFTER INSERT ON versions BEGIN
    INSERT OR IGNORE INTO unread SELECT NEW.source, NEW.conversation
    WHERE NOT EXISTS (SELECT 1 FROM prompts WHERE conversation = NEW.conversation AND message = NEW.replaced);
    INSERT OR IGNORE INTO unread VALUES (NEW.session, NEW.conversation);
  END;
  `,
  `
  ALTER TABLE versions ADD COLUMN detail TEXT;
  -- The message that started its first turn, if one ran.
  ALTER TABLE versions ADD COLUMN sent TEXT;
  UPDATE versions SET sent = message;
  `,
]
