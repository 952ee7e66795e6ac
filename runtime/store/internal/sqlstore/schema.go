package sqlstore

import (
	"context"
	"fmt"
)

// migrations holds the step to each version of the schema, from 1. A released step never changes.
var migrations = []string{`
CREATE TABLE jarengen_revisions (
	workflow TEXT NOT NULL,
	digest   TEXT NOT NULL,
	label    TEXT NOT NULL,
	identity TEXT NOT NULL,
	PRIMARY KEY (workflow, digest)
) {table};

CREATE TABLE jarengen_runs (
	id          {serial},
	workflow    TEXT NOT NULL,
	name        TEXT NOT NULL,
	incarnation TEXT NOT NULL,
	revision    TEXT NOT NULL,
	input_hash  TEXT NOT NULL,
	owner       TEXT NOT NULL,
	created     {integer} NOT NULL,
	received    {integer} NOT NULL,
	generation  {integer} NOT NULL,
	base        {integer} NOT NULL,
	handled     {integer} NOT NULL,
	state       TEXT NOT NULL,
	visit       {integer} NOT NULL,
	deadline    {integer} NOT NULL,
	updated     {integer} NOT NULL,
	status      TEXT NOT NULL,
	due         {integer}, -- NULL once the run has ended
	outcome     TEXT NOT NULL,
	UNIQUE (workflow, name)
) {updated table};
CREATE INDEX jarengen_runs_due ON jarengen_runs (workflow, revision, due) WHERE due IS NOT NULL;
CREATE INDEX jarengen_runs_ended ON jarengen_runs (created) WHERE due IS NULL;
-- Every id is positive. The condition keeps a planner that has seen few rows from looking for one run here.
CREATE INDEX jarengen_runs_listed ON jarengen_runs (status, workflow, revision, (id + 0)) WHERE -id < 0;

CREATE TABLE jarengen_journal (
	run        {integer} NOT NULL,
	generation {integer} NOT NULL,
	history    TEXT NOT NULL,
	edits      TEXT NOT NULL, -- last, or SQLite would read through it for the history
	PRIMARY KEY (run, generation)
) {wide table};

CREATE TABLE jarengen_events (
	run     {integer} NOT NULL,
	number  {integer} NOT NULL,
	id      TEXT NOT NULL,
	receipt {integer} NOT NULL,
	outcome TEXT NOT NULL,
	reason  TEXT NOT NULL,
	body    TEXT NOT NULL,
	PRIMARY KEY (run, number),
	UNIQUE (run, id)
) {table};

CREATE TABLE jarengen_snapshots (
	workflow   TEXT NOT NULL,
	name       TEXT NOT NULL,
	generation {integer} NOT NULL,
	writer     TEXT NOT NULL,
	snapshot   TEXT NOT NULL,
	PRIMARY KEY (workflow, name)
) {table};
`}

// Migrate brings the schema up to date. Script runs several statements in one transaction.
// A database that is up to date is only read.
func (s *Store) Migrate(ctx context.Context, script func(ctx context.Context, sql string) error) error {
	version, err := s.version(ctx)
	if err != nil {
		const create = `{exclusive}; CREATE TABLE IF NOT EXISTS jarengen_schema (version {integer} PRIMARY KEY) {table}`
		if err = script(ctx, s.dialect.Replace(create)); err == nil {
			version, err = s.version(ctx)
		}
	}
	for err == nil && version < len(migrations) {
		// Of two processes that take this step at once, the second fails at the INSERT, and finds it taken.
		step := fmt.Sprintf(`{exclusive}; INSERT INTO jarengen_schema VALUES (%d); %s`, version+1, migrations[version])
		failure, before := script(ctx, s.dialect.Replace(step)), version
		if version, err = s.version(ctx); err == nil && version == before {
			return fmt.Errorf("migrating to schema version %d: %w", before+1, failure)
		}
	}
	if err == nil && version > len(migrations) {
		return fmt.Errorf("the database has schema version %d, and this program knows only up to %d: upgrade jarengen", version, len(migrations))
	}
	return err
}

func (s *Store) version(ctx context.Context) (int, error) {
	versions, err := readAll(ctx, s.db, scalar[int64], `SELECT coalesce(max(version), 0) FROM jarengen_schema`)
	if err != nil {
		return 0, err
	}
	return int(versions[0]), nil
}
