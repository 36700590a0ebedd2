-- Holds all that the courier asks of the whole outbox, so that a long one is surveyed without reading its messages.
DROP INDEX outbox_owed;
CREATE INDEX outbox_owed ON outbox (campaign, address, id, retry, parked) WHERE parked IS NULL;
