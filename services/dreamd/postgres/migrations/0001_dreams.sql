-- The write side of a dream, its event log and its read model.

CREATE TABLE api_keys (
    id          text PRIMARY KEY,
    workspace   text NOT NULL,
    name        text NOT NULL,
    secret_hash bytea NOT NULL UNIQUE,
    created_at  timestamptz NOT NULL DEFAULT now(),
    revoked_at  timestamptz
);

-- A workspace needs a row only once it has a setting.
CREATE TABLE workspaces (
    name         text COLLATE "C" PRIMARY KEY,
    paused       boolean NOT NULL DEFAULT false,
    dream_policy jsonb
);

CREATE TABLE dreams (
    id             text COLLATE "C" PRIMARY KEY,
    seq            bigint GENERATED ALWAYS AS IDENTITY,
    workspace      text COLLATE "C" NOT NULL,
    status         text NOT NULL CHECK (status IN ('pending', 'running', 'completed', 'failed', 'canceled')),
    version        integer NOT NULL,
    dream          text NOT NULL,  -- the Dream as JSON
    usage_by_model text NOT NULL DEFAULT '[]',
    progress       text,
    traceparent    text,
    store_id       text COLLATE "C" NOT NULL,
    identity_id    text COLLATE "C",
    template_id    text COLLATE "C",
    mount_revision bigint,
    claim          integer NOT NULL DEFAULT 0,  -- only rises; fences every write of a worker
    lost_leases    integer NOT NULL DEFAULT 0,
    lease_until    timestamptz,  -- null while running: handed over on purpose
    created_at     timestamptz NOT NULL,
    started_at     timestamptz,
    ended_at       timestamptz,
    CHECK ((ended_at IS NULL) = (status IN ('pending', 'running'))),
    CHECK (num_nulls(identity_id, template_id, mount_revision) IN (0, 3))
) WITH (fillfactor = 80, autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX dreams_pending ON dreams (workspace, seq) WHERE status = 'pending';
CREATE INDEX dreams_running ON dreams (workspace) WHERE status = 'running';
CREATE INDEX dreams_by_store ON dreams (store_id);
CREATE INDEX dreams_by_pair ON dreams (workspace, identity_id, template_id, seq) WHERE identity_id IS NOT NULL;

CREATE TABLE events (
    dream_id   text COLLATE "C" NOT NULL,
    version    integer NOT NULL,
    id         text NOT NULL,
    event      json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dream_id, version)
);
CREATE INDEX events_by_age ON events (created_at);

-- Messages that the broker has not acknowledged yet.
CREATE TABLE outbox (
    seq        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topic      text NOT NULL,
    key        text,
    message    text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

-- Kafka commands that were handled, by a hash of source and id.
CREATE TABLE commands (
    key        bytea PRIMARY KEY,
    dream_id   text COLLATE "C",
    reply      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX commands_by_dream ON commands (dream_id);
CREATE INDEX commands_by_age ON commands (created_at);

CREATE TABLE early_cancels (
    dream_id   text COLLATE "C" NOT NULL,
    workspace  text COLLATE "C" NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (dream_id, workspace)
);
CREATE INDEX early_cancels_by_age ON early_cancels (created_at);

-- First replies to HTTP creates, by a hash of workspace, route and Idempotency-Key.
CREATE TABLE saved_replies (
    key          bytea PRIMARY KEY,
    request_hash bytea NOT NULL,
    about        text COLLATE "C" NOT NULL,  -- the dream, store or session with which the reply is erased
    reply        text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX saved_replies_by_subject ON saved_replies (about);
CREATE INDEX saved_replies_by_age ON saved_replies (created_at);

CREATE TABLE workers (
    id      text PRIMARY KEY,
    seen_at timestamptz NOT NULL
);

-- How far a periodic job has got through the event log.
CREATE TABLE log_marks (
    job     text PRIMARY KEY,
    reached timestamptz NOT NULL
);
INSERT INTO log_marks VALUES ('projection', '-infinity'), ('retention', '-infinity');

CREATE TABLE read_model (
    id                    text COLLATE "C" PRIMARY KEY,
    workspace             text COLLATE "C" NOT NULL,
    version               integer NOT NULL,
    status                text COLLATE "C" NOT NULL,
    identity_id           text COLLATE "C",
    template_id           text COLLATE "C",
    input_memory_store_id text COLLATE "C" NOT NULL,
    created_at            timestamptz NOT NULL,
    ended_at              timestamptz,
    archived_at           timestamptz,
    dream                 jsonb NOT NULL
);
-- Each list filter has an index in list order. Archived dreams stand apart, so that they cost the others nothing.
CREATE INDEX read_model_by_status ON read_model (workspace, status, (archived_at IS NOT NULL), created_at, id);
CREATE INDEX read_model_by_identity ON read_model (workspace, identity_id, created_at, id)
    WHERE identity_id IS NOT NULL;
CREATE INDEX read_model_by_template ON read_model
    (workspace, template_id, status, (archived_at IS NOT NULL), created_at, id) WHERE template_id IS NOT NULL;
CREATE INDEX read_model_by_store ON read_model (input_memory_store_id, created_at, id);
-- The longest dream bounds how far back a list by `ended_after` must look.
CREATE INDEX read_model_by_duration ON read_model (workspace, (ended_at - created_at)) WHERE ended_at IS NOT NULL;
