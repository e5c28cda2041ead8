-- Browsers that are signed in to the console. A session lasts no longer than its key.
CREATE TABLE console_sessions (
    token_hash bytea PRIMARY KEY,
    key_id     text NOT NULL REFERENCES api_keys ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);
CREATE INDEX console_sessions_by_age ON console_sessions (expires_at);
