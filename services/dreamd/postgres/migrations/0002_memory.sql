-- Stores, sessions, and what dreams derive from them.

CREATE TABLE contents (
    workspace text COLLATE "C" NOT NULL,
    sha256    bytea NOT NULL,
    content   text NOT NULL,
    PRIMARY KEY (workspace, sha256)
);

-- A deleted store leaves a row without text, so that ancestry and succession can be followed through it.
CREATE TABLE stores (
    id             text COLLATE "C" PRIMARY KEY,
    workspace      text COLLATE "C" NOT NULL,
    name           text NOT NULL,
    description    text NOT NULL DEFAULT '',
    metadata       jsonb NOT NULL DEFAULT '{}',
    parent_id      text COLLATE "C",  -- the input of the dream that made it
    family_id      text COLLATE "C" NOT NULL,  -- its first ancestor
    identity_id    text COLLATE "C",  -- its owner
    system_managed boolean NOT NULL DEFAULT false,
    lineage        jsonb NOT NULL DEFAULT '{}',
    revision       bigint NOT NULL DEFAULT 0,  -- rises when its files or lineage change
    entry_count    integer NOT NULL DEFAULT 0 CHECK (entry_count >= 0),
    total_size     bigint NOT NULL DEFAULT 0 CHECK (total_size >= 0),
    superseded_by  text COLLATE "C",
    superseded_at  timestamptz,
    created_at     timestamptz NOT NULL DEFAULT now(),
    updated_at     timestamptz NOT NULL DEFAULT now(),
    archived_at    timestamptz,
    deleted_at     timestamptz
);
CREATE INDEX stores_listed ON stores (workspace, id) WHERE deleted_at IS NULL;
CREATE INDEX stores_by_family ON stores (family_id);
CREATE INDEX stores_by_owner ON stores (workspace, identity_id) WHERE identity_id IS NOT NULL;
CREATE INDEX stores_superseded ON stores (superseded_at) WHERE superseded_at IS NOT NULL AND deleted_at IS NULL;

CREATE TABLE memories (
    store_id   text COLLATE "C" NOT NULL,
    id         text COLLATE "C" NOT NULL,
    path       text COLLATE "C" NOT NULL,
    workspace  text COLLATE "C" NOT NULL,
    sha256     bytea NOT NULL,
    size       integer NOT NULL,
    metadata   jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (store_id, id),
    UNIQUE (store_id, path),
    FOREIGN KEY (workspace, sha256) REFERENCES contents
);
CREATE INDEX memories_by_content ON memories (sha256, workspace);

-- A pair's Default Memory. Erasing leaves the row without a store, so that its revision never repeats.
CREATE TABLE mounts (
    workspace    text COLLATE "C" NOT NULL,
    identity_id  text COLLATE "C" NOT NULL,
    template_id  text COLLATE "C" NOT NULL,
    store_id     text COLLATE "C",
    revision     bigint NOT NULL DEFAULT 0,  -- rises when the store is replaced
    announced    bigint NOT NULL DEFAULT 0,  -- rises with each event, so also on an undo
    mounted_at   timestamptz NOT NULL DEFAULT now(),
    review_at    timestamptz,  -- when the dream policy should next look at the pair
    PRIMARY KEY (workspace, identity_id, template_id)
);
CREATE INDEX mounts_to_review ON mounts (workspace, review_at) WHERE review_at IS NOT NULL;
CREATE UNIQUE INDEX mounts_by_store ON mounts (store_id) WHERE store_id IS NOT NULL;

CREATE TABLE sessions (
    id            text COLLATE "C" PRIMARY KEY,
    workspace     text COLLATE "C" NOT NULL,
    identity_id   text COLLATE "C",
    template_id   text COLLATE "C",
    store_id      text COLLATE "C",
    family_id     text COLLATE "C",  -- of the store that owns it
    external_id   text COLLATE "C",
    title         text,
    metadata      jsonb NOT NULL,
    message_count integer NOT NULL DEFAULT 0,
    size          bigint NOT NULL DEFAULT 0,
    stated_time   text,  -- as the caller gave it, with its offset
    created_at    timestamptz NOT NULL,
    updated_at    timestamptz NOT NULL DEFAULT now(),
    CHECK ((identity_id IS NULL) = (template_id IS NULL) AND (identity_id IS NULL OR store_id IS NULL))
);
CREATE UNIQUE INDEX sessions_by_external_id ON sessions
    (workspace, external_id, coalesce(identity_id, ''), coalesce(template_id, ''), coalesce(store_id, ''))
    WHERE external_id IS NOT NULL;
CREATE INDEX sessions_listed ON sessions (workspace, id);
CREATE INDEX sessions_by_pair ON sessions (workspace, identity_id, template_id) WHERE identity_id IS NOT NULL;
CREATE INDEX sessions_by_store ON sessions (store_id, id) WHERE store_id IS NOT NULL;
CREATE INDEX sessions_by_family ON sessions (family_id) WHERE family_id IS NOT NULL;
CREATE INDEX sessions_by_age ON sessions (updated_at);

CREATE TABLE messages (
    session_id  text COLLATE "C" NOT NULL REFERENCES sessions ON DELETE CASCADE,
    index       integer NOT NULL,
    role        text NOT NULL,
    content     text NOT NULL,  -- JSON, with secrets masked
    stated_time text,
    PRIMARY KEY (session_id, index)
);

-- The sessions that a dream loaded, so that deleting one finds all that was derived from it.
CREATE TABLE dream_sessions (
    session_id text COLLATE "C" NOT NULL REFERENCES sessions ON DELETE CASCADE,
    dream_id   text COLLATE "C" NOT NULL,
    PRIMARY KEY (session_id, dream_id)
);

CREATE TABLE reports (
    dream_id        text COLLATE "C" PRIMARY KEY,
    output_store_id text COLLATE "C",
    report          text NOT NULL,  -- JSON
    change_count    integer NOT NULL,
    undo_hints      text  -- JSON; null once the text was erased
);
CREATE INDEX reports_by_output ON reports (output_store_id);

-- Local models' results, shared by a family of stores.
CREATE TABLE model_cache (
    family_id  text COLLATE "C" NOT NULL,
    key        bytea NOT NULL,
    value      bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (family_id, key)
);
CREATE INDEX model_cache_by_age ON model_cache (created_at);

-- LLM replies of a running dream, so that a takeover does not pay for them again.
CREATE TABLE saved_calls (
    dream_id text COLLATE "C" NOT NULL,
    key      bytea NOT NULL,
    reply    bytea NOT NULL,
    PRIMARY KEY (dream_id, key)
);
