-- Times are milliseconds since 1970. Discord's ids are stored as the signed integers with the same bits.
-- A realm is its seat, counted from 0.

CREATE TABLE campaigns (
    -- Never reused, since posted buttons carry it.
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Raised by every commit, which states the revision that it read.
    revision  INTEGER NOT NULL,
    -- JSON with a version: settings, seats, the calendar and unconfirmed results.
    record    TEXT NOT NULL,
    -- The rest repeats what is looked up without reading the record.
    guild     INTEGER NOT NULL,
    channel   INTEGER NOT NULL,
    name      TEXT NOT NULL,
    status    TEXT NOT NULL CHECK (status IN ('lobby', 'running', 'over')),
    deadline  INTEGER,
    -- When the scheduler next has work here.
    alarm     INTEGER,
    -- A step has failed, so there is no alarm until an organiser acts.
    halted    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX campaigns_by_guild ON campaigns (guild);
CREATE INDEX campaigns_by_alarm ON campaigns (alarm) WHERE alarm IS NOT NULL;

CREATE TABLE members (
    user      INTEGER NOT NULL,
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    plays     INTEGER NOT NULL,
    organises INTEGER NOT NULL,
    PRIMARY KEY (user, campaign)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_campaign ON members (campaign);

-- A campaign's own copy of its rulebook (TOML) and map (JSON), from this revision on.
CREATE TABLE charters (
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    revision  INTEGER NOT NULL,
    rulebook  TEXT NOT NULL,
    map       TEXT NOT NULL,
    PRIMARY KEY (campaign, revision)
) STRICT;

-- The history. The state of the last row that a rewind has not undone is the present one. All after `at` is JSON.
CREATE TABLE steps (
    id        INTEGER PRIMARY KEY,
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    revision  INTEGER NOT NULL,
    undone    INTEGER NOT NULL DEFAULT 0,
    turn      INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    input     TEXT NOT NULL,
    rolls     TEXT NOT NULL,
    events    TEXT NOT NULL,
    state     TEXT NOT NULL
) STRICT;
CREATE INDEX steps_by_campaign ON steps (campaign, id);

-- Orders (JSON) from the moment that they are given.
CREATE TABLE drafts (
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    turn      INTEGER NOT NULL,
    realm     INTEGER NOT NULL,
    sheet     TEXT NOT NULL,
    ready     INTEGER NOT NULL,
    PRIMARY KEY (campaign, turn, realm)
) STRICT;

CREATE TABLE letters (
    id        INTEGER PRIMARY KEY,
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    sender    INTEGER NOT NULL,
    recipient INTEGER NOT NULL,
    -- Both are turns.
    sent      INTEGER NOT NULL,
    arrives   INTEGER NOT NULL,
    text      TEXT NOT NULL
) STRICT;
CREATE INDEX letters_by_arrival ON letters (campaign, arrives);
CREATE INDEX letters_by_pair ON letters (campaign, sender, recipient);

-- What each realm was told, as it was told. The public's have no realm.
CREATE TABLE reports (
    id        INTEGER PRIMARY KEY,
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    turn      INTEGER NOT NULL,
    realm     INTEGER,
    text      TEXT NOT NULL
) STRICT;
CREATE INDEX reports_by_turn ON reports (campaign, turn);

-- Players' own reports of their battles, each with perhaps a JPEG.
CREATE TABLE stories (
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    serial    INTEGER NOT NULL,
    turn      INTEGER NOT NULL,
    realm     INTEGER NOT NULL,
    text      TEXT NOT NULL,
    photo     BLOB,
    PRIMARY KEY (campaign, serial)
) STRICT;

-- Messages that are owed. Those of one campaign and address go out in order, and are deleted once delivered.
CREATE TABLE outbox (
    -- Never reused, since the nonce is made from it.
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    address   TEXT NOT NULL,
    turn      INTEGER NOT NULL,
    written   INTEGER NOT NULL,
    failures  INTEGER NOT NULL DEFAULT 0,
    retry     INTEGER NOT NULL DEFAULT 0,
    -- Why it cannot be delivered until a person acts.
    parked    TEXT,
    message   TEXT NOT NULL
) STRICT;
CREATE INDEX outbox_owed ON outbox (campaign, address, id) WHERE parked IS NULL;
CREATE INDEX outbox_parked ON outbox (campaign, address, turn) WHERE parked IS NOT NULL;

-- Each realm's private channel, and who was let in (JSON).
CREATE TABLE rooms (
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    realm     INTEGER NOT NULL,
    channel   INTEGER NOT NULL,
    readers   TEXT NOT NULL,
    PRIMARY KEY (campaign, realm)
) STRICT;

-- The last message that a campaign is known to have posted in each channel.
CREATE TABLE bookmarks (
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    channel   INTEGER NOT NULL,
    message   INTEGER NOT NULL,
    PRIMARY KEY (campaign, channel)
) STRICT;

CREATE TABLE people (
    user      INTEGER PRIMARY KEY,
    dm        INTEGER,
    -- The campaign that their commands go to when several would fit.
    chosen    INTEGER REFERENCES campaigns ON DELETE SET NULL,
    -- The command (JSON) that waits for them to choose.
    pending   TEXT
) STRICT;
