-- case: made-under-two-roles
-- basis: the page of the rule
-- finding: task-graph-invalid
USE ROLE loader;
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
USE ROLE reporter;
CREATE TASK b AFTER a AS SELECT 2;

-- case: second-finalizer
-- basis: the page of the rule
-- finding: task-graph-invalid
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
CREATE TASK f FINALIZE = a AS SELECT 2;
CREATE TASK g FINALIZE = a AS SELECT 3;

-- case: child-of-a-finalizer
-- basis: the page of the rule
-- finding: task-graph-invalid
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
CREATE TASK f FINALIZE = a AS SELECT 2;
CREATE TASK g AFTER f AS SELECT 3;

-- case: its-own-parent
-- basis: the page of the rule
-- finding: task-graph-invalid
CREATE TASK a AFTER a AS SELECT 1;

-- case: cycle-opened-again
-- basis: the page of the rule
-- no-finding: task-graph-invalid
CREATE TASK a AS SELECT 1;
CREATE TASK b AFTER a AS SELECT 2;
ALTER TASK a ADD AFTER b;
ALTER TASK a REMOVE AFTER b;

-- case: finalizer-handed-over
-- basis: the page of the rule
-- no-finding: task-graph-invalid
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
CREATE TASK f FINALIZE = a AS SELECT 2;
ALTER TASK f UNSET FINALIZE;
CREATE TASK g AS SELECT 3;
ALTER TASK g SET FINALIZE = a;

-- case: clone-starts-suspended
-- basis: the page of the rule
-- finding: task-never-runs
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
ALTER TASK a RESUME;
CREATE TASK b CLONE a;

-- case: replaced-after-resuming
-- basis: the page of the rule
-- finding: task-never-runs
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
ALTER TASK a RESUME;
CREATE OR REPLACE TASK a SCHEDULE = '2 HOURS' AS SELECT 1;

-- case: kept-by-if-not-exists
-- basis: the page of the rule
-- no-finding: task-never-runs
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
ALTER TASK a RESUME;
CREATE TASK IF NOT EXISTS a SCHEDULE = '2 HOURS' AS SELECT 1;

-- case: started-by-hand
-- basis: the page of the rule
-- no-finding: task-never-runs
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
EXECUTE TASK a;

-- case: members-of-a-graph-object
-- basis: the page of the rule
-- no-finding: task-never-runs
CREATE TASK a WAREHOUSE = w AS SELECT 1;
CREATE TASK b AFTER a AS SELECT 2;
CREATE TASK f AS SELECT 3;
CREATE TASK GRAPH g SCHEDULE = '1 HOUR' ROOTS = (a) FINALIZER = f TASK_DEFAULTS (WAREHOUSE = w);
ALTER TASK GRAPH g COMMIT;
ALTER TASK GRAPH g RESUME;

-- case: declared-started
-- basis: the page of the rule
-- no-finding: task-never-runs
DEFINE TASK d.s.a WAREHOUSE = w SCHEDULE = '1 HOUR' WHEN SYSTEM$STREAM_HAS_DATA('s') STARTED AS SELECT 1;

-- case: resumed-root-altered
-- basis: the page of the rule
-- finding: task-changed-while-started
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
ALTER TASK a RESUME;
ALTER TASK a SET WAREHOUSE = w, USER_TASK_TIMEOUT_MS = 5;

-- case: finalizer-added-late
-- basis: the page of the rule
-- finding: task-changed-while-started
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
SELECT SYSTEM$TASK_DEPENDENTS_ENABLE('a');
CREATE TASK f FINALIZE = a AS SELECT 2;

-- case: grandchild-loses-its-condition
-- basis: the page of the rule
-- finding: task-changed-while-started
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
CREATE TASK b AFTER a AS SELECT 2;
CREATE TASK c AFTER b WHEN TRUE AS SELECT 3;
ALTER TASK a RESUME;
ALTER TASK c REMOVE WHEN;

-- case: another-graph-is-resumed
-- basis: the page of the rule
-- no-finding: task-changed-while-started
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
CREATE TASK b SCHEDULE = '1 HOUR' AS SELECT 1;
ALTER TASK a RESUME;
ALTER TASK a RESUME;
CREATE TASK c AFTER b AS SELECT 2;

-- case: schedule-then-parent
-- basis: the page of the rule
-- finding: task-schedule-invalid
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
CREATE TASK b SCHEDULE = '1 HOUR' AS SELECT 1;
ALTER TASK b ADD AFTER a;

-- case: unknown-zone-by-alter
-- basis: the page of the rule
-- finding: task-schedule-invalid
CREATE TASK a AS SELECT 1;
ALTER TASK a SET SCHEDULE = 'USING CRON 0 5 * * * Mars/Olympus';

-- case: schedule-unset-first
-- basis: the page of the rule
-- no-finding: task-schedule-invalid
CREATE TASK a SCHEDULE = '1 HOUR' AS SELECT 1;
CREATE TASK b SCHEDULE = '1 HOUR' AS SELECT 1;
ALTER TASK b UNSET SCHEDULE;
ALTER TASK b ADD AFTER a;

-- case: sizes-out-of-order
-- basis: the page of the rule
-- finding: task-option-invalid
CREATE TASK a SERVERLESS_TASK_MIN_STATEMENT_SIZE = 'LARGE' SERVERLESS_TASK_MAX_STATEMENT_SIZE = 'SMALL' AS SELECT 1;

-- case: query-in-when
-- basis: the page of the rule
-- finding: task-option-invalid
CREATE TASK a WAREHOUSE = w SCHEDULE = '1 HOUR' WHEN (SELECT COUNT(*) FROM t) > 0 AS SELECT 1;

-- case: json-in-when
-- basis: the page of the rule
-- finding: task-option-invalid
CREATE TASK a AS SELECT 1;
CREATE TASK b AFTER a WHEN PARSE_JSON(SYSTEM$GET_PREDECESSOR_RETURN_VALUE('A')):go = TRUE AS SELECT 1;

-- case: config-on-a-child
-- basis: the page of the rule
-- finding: task-option-invalid
CREATE TASK a AS SELECT 1;
CREATE TASK b CONFIG = $${"x": 1}$$ AFTER a AS SELECT 1;

-- case: target-too-short
-- basis: the page of the rule
-- finding: task-option-invalid
CREATE TASK a TARGET_COMPLETION_INTERVAL = '5 SECONDS' SCHEDULE = '1 HOUR' AS SELECT 1;

-- case: casts-and-tags
-- basis: the page of the rule
-- no-finding: task-option-invalid
CREATE TASK a WITH TAG (team = 'x') WAREHOUSE = 'w' TIMEZONE = 'UTC' COMMENT = 'AS' AS SELECT 1;
CREATE TASK b AFTER a EXECUTE AS USER bot WHEN NOT SYSTEM$GET_PREDECESSOR_RETURN_VALUE('A')::BOOLEAN AS SELECT 1;
ALTER TASK b SET TAG team = 'y';
ALTER TASK b UNSET EXECUTE AS USER;

-- case: secure-view-has-no-extension
-- basis: the page of the rule
-- finding: stream-stale-before-next-run
CREATE TABLE t (id INT);
CREATE SECURE VIEW v AS SELECT id FROM t;
CREATE STREAM s ON VIEW v;
CREATE TASK a SCHEDULE = '24 HOURS' AS DELETE FROM u USING s WHERE u.id = s.id;

-- case: extension-raised-on-the-database
-- basis: the page of the rule
-- no-finding: stream-stale-before-next-run
CREATE DATABASE d MAX_DATA_EXTENSION_TIME_IN_DAYS = 60;
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
CREATE TASK a SCHEDULE = 'USING CRON 0 0 1 * * UTC' AS UPDATE u SET n = 1 FROM s WHERE u.id = s.id;

-- case: view-replaced
-- basis: the page of the rule
-- finding: stream-source-replaced
CREATE TABLE t (id INT);
CREATE VIEW v AS SELECT id FROM t;
CREATE STREAM s ON VIEW v;
CREATE OR REPLACE VIEW v AS SELECT id FROM t WHERE id > 0;

-- case: if-not-exists-recreates-nothing
-- basis: the page of the rule
-- finding: stream-source-replaced
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
DROP TABLE t;
CREATE TABLE t (id INT);
CREATE STREAM IF NOT EXISTS s ON TABLE t;

-- case: recreated-afterwards
-- basis: the page of the rule
-- no-finding: stream-source-replaced
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
CREATE OR REPLACE TABLE t (id INT);
CREATE OR REPLACE STREAM s ON TABLE t;

-- case: old-name-used-again
-- basis: the page of the rule
-- no-finding: stream-source-replaced
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
ALTER TABLE t RENAME TO u;
CREATE OR REPLACE TABLE t (id INT);

-- case: dropped-and-restored
-- basis: the page of the rule
-- no-finding: stream-source-replaced
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
DROP TABLE t;
UNDROP TABLE t;

-- case: task-recreates-both
-- basis: the page of the rule
-- no-finding: stream-source-replaced
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
CREATE TASK a SCHEDULE = '1 HOUR' AS BEGIN CREATE OR REPLACE TABLE t (id INT); CREATE OR REPLACE STREAM s ON TABLE t; END;

-- case: it-was-stale-already
-- basis: the page of the rule
-- no-finding: stream-offset-discarded
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
CREATE OR REPLACE TABLE t (id INT);
CREATE OR REPLACE STREAM s ON TABLE t;

-- case: initial-rows-again
-- basis: the page of the rule
-- no-finding: stream-offset-discarded
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t;
CREATE OR REPLACE STREAM s ON TABLE t SHOW_INITIAL_ROWS = TRUE;

-- case: hybrid-source
-- basis: the page of the rule
-- finding: stream-source-unsupported
CREATE HYBRID TABLE t (id INT PRIMARY KEY);
CREATE STREAM s ON TABLE t;

-- case: stage-with-no-directory
-- basis: the page of the rule
-- finding: stream-source-unsupported
CREATE STAGE g;
CREATE STREAM s ON STAGE g;

-- case: insert-only-on-a-table
-- basis: the page of the rule
-- finding: stream-source-unsupported
CREATE TABLE t (id INT);
CREATE STREAM s ON TABLE t INSERT_ONLY = TRUE;

-- case: outside-iceberg-v2
-- basis: the page of the rule
-- finding: stream-source-unsupported
CREATE ICEBERG TABLE t EXTERNAL_VOLUME = 'v' CATALOG = 'glue' CATALOG_TABLE_NAME = 't';
CREATE STREAM s ON TABLE t;

-- case: directory-enabled-later
-- basis: the page of the rule
-- no-finding: stream-source-unsupported
CREATE STAGE g;
ALTER STAGE g SET DIRECTORY = (ENABLE = TRUE);
CREATE STREAM s ON STAGE g;
CREATE EVENT TABLE e;
CREATE STREAM es ON EVENT TABLE e APPEND_ONLY = TRUE;

-- case: outer-join
-- basis: the page of the rule
-- finding: stream-view-unsupported
CREATE VIEW v AS SELECT a.id FROM a LEFT JOIN b ON a.id = b.id;
CREATE STREAM s ON VIEW v;

-- case: subquery-in-a-filter
-- basis: the page of the rule
-- finding: stream-view-unsupported
CREATE VIEW v AS SELECT id FROM a WHERE id IN (SELECT id FROM b);
CREATE STREAM s ON VIEW v;

-- case: consumed-through-a-view
-- basis: the page of the rule
-- no-finding: stream-never-consumed
CREATE STREAM s ON TABLE t;
CREATE VIEW v AS SELECT * FROM s;
CREATE TABLE u AS SELECT * FROM v;

-- case: consumed-in-a-block-that-branches
-- basis: the page of the rule
-- no-finding: stream-never-consumed
CREATE STREAM s ON TABLE t;
BEGIN IF (1 = 1) THEN INSERT INTO u SELECT * FROM s; END IF; END;

-- case: hidden-by-a-cte
-- basis: the page of the rule
-- finding: stream-never-consumed
CREATE STREAM s ON TABLE t;
INSERT INTO u WITH s AS (SELECT 1) SELECT * FROM s;

-- case: altered-past-the-limit
-- basis: the page of the rule
-- finding: retention-out-of-range
CREATE TABLE t (id INT);
ALTER TABLE t SET MAX_DATA_EXTENSION_TIME_IN_DAYS = 91;

-- case: schema-of-a-transient-database
-- basis: the page of the rule
-- finding: retention-out-of-range
CREATE TRANSIENT DATABASE d;
CREATE SCHEMA d.s DATA_RETENTION_TIME_IN_DAYS = 2;

-- case: name-is-taken
-- basis: the page of the rule
-- finding: retention-history-unavailable
CREATE TABLE t (id INT);
DROP TABLE t;
CREATE TABLE t (id INT);
UNDROP TABLE t;

-- case: transient-inherits-one-day
-- basis: the page of the rule
-- finding: retention-history-unavailable
CREATE SCHEMA s DATA_RETENTION_TIME_IN_DAYS = 30;
CREATE TRANSIENT TABLE t (id INT);
CREATE TABLE u AS SELECT * FROM t AT (OFFSET => -2 * 86400);

-- case: name-freed-first
-- basis: the page of the rule
-- no-finding: retention-history-unavailable
CREATE TABLE t (id INT);
DROP TABLE t;
CREATE TABLE t (id INT);
ALTER TABLE t RENAME TO u;
UNDROP TABLE t;

-- case: minimum-of-the-account
-- basis: the page of the rule
-- no-finding: retention-history-unavailable
ALTER ACCOUNT SET MIN_DATA_RETENTION_TIME_IN_DAYS = 7;
CREATE TABLE t (id INT) DATA_RETENTION_TIME_IN_DAYS = 0;
SELECT * FROM t AT (OFFSET => -86400 * 3);

-- case: unload-to-a-named-avro-format
-- basis: the page of the rule
-- finding: stage-file-format-invalid
CREATE FILE FORMAT f TYPE = AVRO;
COPY INTO @g FROM t FILE_FORMAT = (FORMAT_NAME = f);

-- case: two-kinds-of-header
-- basis: the page of the rule
-- finding: stage-file-format-invalid
COPY INTO t FROM @g FILE_FORMAT = (TYPE = CSV PARSE_HEADER = TRUE SKIP_HEADER = 1);

-- case: name-and-type
-- basis: the page of the rule
-- finding: stage-file-format-invalid
CREATE STAGE g FILE_FORMAT = (FORMAT_NAME = 'f' TYPE = JSON);

-- case: altered-with-another-types-option
-- basis: the page of the rule
-- finding: stage-file-format-invalid
CREATE FILE FORMAT f TYPE = JSON;
ALTER FILE FORMAT f SET SKIP_HEADER = 1;

-- case: master-key-in-a-copy
-- basis: the page of the rule
-- finding: stage-inline-credentials
COPY INTO t FROM 's3://b/p' ENCRYPTION = (TYPE = 'AWS_CSE' MASTER_KEY = 'placeholder');

-- case: format-under-an-external-table
-- basis: the page of the rule
-- finding: stage-replaced-under-dependents
CREATE FILE FORMAT f TYPE = JSON;
CREATE EXTERNAL TABLE e WITH LOCATION = @g/path/ FILE_FORMAT = (FORMAT_NAME = f);
CREATE OR REPLACE FILE FORMAT f TYPE = JSON;

-- case: user-stage-in-a-task
-- basis: the page of the rule
-- finding: stage-user-or-table-misused
CREATE TASK a SCHEDULE = '1 HOUR' AS COPY INTO t FROM @~/x FILE_FORMAT = (TYPE = CSV);

-- case: query-over-a-table-stage
-- basis: the page of the rule
-- finding: stage-user-or-table-misused
COPY INTO t FROM (SELECT $1 FROM @%t);

-- case: task-acts-as-a-user
-- basis: the page of the rule
-- no-finding: stage-user-or-table-misused
CREATE TASK a SCHEDULE = '1 HOUR' EXECUTE AS USER bot AS COPY INTO t FROM @~/x FILE_FORMAT = (TYPE = CSV);

-- case: insert-into-an-external-table
-- basis: the page of the rule
-- finding: table-type-forbids-operation
CREATE EXTERNAL TABLE e LOCATION = @g FILE_FORMAT = (TYPE = JSON);
INSERT INTO e VALUES (1);

-- case: temporary-swapped-with-permanent
-- basis: the page of the rule
-- finding: table-type-forbids-operation
CREATE TABLE t (id INT);
CREATE TEMP TABLE u (id INT);
ALTER TABLE t SWAP WITH u;

-- case: hybrid-in-a-transient-schema
-- basis: the page of the rule
-- finding: table-type-forbids-operation
CREATE TRANSIENT SCHEMA s;
CREATE HYBRID TABLE t (id INT PRIMARY KEY);

-- case: schema-clone-with-a-hybrid
-- basis: the page of the rule
-- finding: table-type-forbids-operation
CREATE SCHEMA s;
CREATE HYBRID TABLE t (id INT PRIMARY KEY);
CREATE SCHEMA c CLONE s;

-- case: event-table-renamed
-- basis: the page of the rule
-- finding: table-type-forbids-operation
CREATE EVENT TABLE e;
ALTER TABLE e RENAME TO f;

-- case: hybrids-ignored-and-events-deleted
-- basis: the page of the rule
-- no-finding: table-type-forbids-operation
CREATE SCHEMA s;
CREATE HYBRID TABLE t (id INT PRIMARY KEY);
CREATE SCHEMA c CLONE s IGNORE HYBRID TABLES;
CREATE EVENT TABLE e;
DELETE FROM e WHERE x;
TRUNCATE TABLE e;

-- case: made-by-the-parent
-- basis: the page of the rule
-- finding: table-temporary-used-by-task
CREATE TASK a SCHEDULE = '1 HOUR' AS CREATE TEMP TABLE w AS SELECT 1 AS id;
CREATE TASK b AFTER a AS INSERT INTO t SELECT id FROM w;

-- case: a-permanent-one-too
-- basis: the page of the rule
-- no-finding: table-temporary-used-by-task
CREATE TABLE w (id INT);
CREATE TEMP TABLE w (id INT);
CREATE TASK b SCHEDULE = '1 HOUR' AS INSERT INTO t SELECT id FROM w;

-- case: lists-a-stage
-- basis: the page of the rule
-- finding: procedure-owner-rights-violation
CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL AS BEGIN LET r RESULTSET := (LIST @g); END;

-- case: shows-what-it-may
-- basis: the page of the rule
-- no-finding: procedure-owner-rights-violation
CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL AS BEGIN SHOW GRANTS ON TABLE t; SHOW PARAMETERS IN ACCOUNT; RETURN '$x'; END;

-- case: only-reads
-- basis: the page of the rule
-- no-finding: procedure-owner-rights-by-default
CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL AS $$ BEGIN RETURN (SELECT COUNT(*) FROM t); END $$;
GRANT USAGE ON PROCEDURE p() TO ROLE r;

-- case: granted-with-its-schema
-- basis: the page of the rule
-- finding: procedure-owner-rights-by-default
CREATE PROCEDURE s.p(n INT) RETURNS INT LANGUAGE SQL AS $$ BEGIN DROP TABLE t; END $$;
GRANT USAGE ON ALL PROCEDURES IN SCHEMA s TO ROLE r;
