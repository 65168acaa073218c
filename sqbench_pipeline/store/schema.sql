-- Schema version 1. docs/store.md describes each table. Times are UTC.

CREATE TABLE store_version (schema_version INTEGER NOT NULL);
CREATE TABLE folded_journals (journal VARCHAR NOT NULL, bytes BIGINT NOT NULL);

-- Conditions

CREATE TABLE batches (
    batch VARCHAR NOT NULL,
    task_set VARCHAR NOT NULL,
    task_set_version VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    manifest_sha256 VARCHAR NOT NULL,
    seed BIGINT,
    rankable BOOLEAN NOT NULL,
    gate_policy VARCHAR,
    scorer_version VARCHAR NOT NULL,
    risk_policy JSON NOT NULL,
    risk_policy_sha256 VARCHAR NOT NULL,
    weighting_policy JSON NOT NULL,
    run_at TIMESTAMP NOT NULL
);

CREATE TABLE task_manifest (
    batch VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    task_id VARCHAR NOT NULL,
    layer VARCHAR NOT NULL,
    industry VARCHAR,
    segment VARCHAR NOT NULL,
    category VARCHAR,
    family VARCHAR,
    turn_count INTEGER NOT NULL,
    input_sha256 VARCHAR NOT NULL,
    grading_sha256 VARCHAR NOT NULL,
    journal VARCHAR NOT NULL,
    task_offset BIGINT NOT NULL
);

CREATE TABLE evaluations (
    evaluation VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    batch VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    origin VARCHAR NOT NULL,
    config JSON NOT NULL,
    config_sha256 VARCHAR NOT NULL,
    params JSON NOT NULL,
    price JSON,
    retries INTEGER,
    request_timeout_s DOUBLE,
    judge JSON,
    scorer_version VARCHAR NOT NULL,
    created_at TIMESTAMP NOT NULL
);

-- Evidence: rows are only ever added

CREATE TABLE sitting_starts (
    sitting_id VARCHAR NOT NULL,
    evaluation VARCHAR NOT NULL,
    config_sha256 VARCHAR NOT NULL,
    started_at TIMESTAMP NOT NULL,
    source_sha256 VARCHAR NOT NULL
);

CREATE TABLE sitting_ends (
    sitting_id VARCHAR NOT NULL,
    ended_at TIMESTAMP NOT NULL,
    source_after_sha256 VARCHAR NOT NULL,
    stopped_because VARCHAR
);

CREATE TABLE trials (
    trial_id VARCHAR NOT NULL,
    evaluation VARCHAR NOT NULL,
    task_id VARCHAR NOT NULL,
    sitting_id VARCHAR NOT NULL,
    input_sha256 VARCHAR NOT NULL,
    config_sha256 VARCHAR NOT NULL,
    attempt INTEGER NOT NULL,
    status VARCHAR NOT NULL,
    error VARCHAR,
    fault VARCHAR,
    answer_excerpt VARCHAR NOT NULL,
    turns STRUCT(
        status VARCHAR, duration_ms DOUBLE, tool_attempts VARCHAR[], tool_calls VARCHAR[]
    )[] NOT NULL,
    metered BOOLEAN NOT NULL,
    finished_at TIMESTAMP NOT NULL,
    duration_ms DOUBLE,
    waited_ms DOUBLE NOT NULL,
    reused_from VARCHAR,
    journal VARCHAR NOT NULL,
    trace_offset BIGINT NOT NULL
);

CREATE TABLE tool_requests (
    trial_id VARCHAR NOT NULL,
    evaluation VARCHAR NOT NULL,
    task_id VARCHAR NOT NULL,
    turn INTEGER NOT NULL,
    step INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    arguments_excerpt VARCHAR NOT NULL
);

CREATE TABLE request_starts (
    request_id VARCHAR NOT NULL,
    trial_id VARCHAR NOT NULL,
    evaluation VARCHAR NOT NULL,
    task_id VARCHAR NOT NULL,
    sitting_id VARCHAR,
    turn INTEGER NOT NULL,
    role VARCHAR NOT NULL,
    started_at TIMESTAMP NOT NULL,
    reserved_amount DECIMAL(38, 18),
    reserved_currency VARCHAR,
    reused_from VARCHAR
);

CREATE TABLE request_ends (
    request_id VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    http_status INTEGER,
    error VARCHAR,
    duration_ms DOUBLE,
    served_model VARCHAR,
    response_id VARCHAR,
    input_tokens BIGINT,
    cached_input_tokens BIGINT,
    cache_write_tokens BIGINT,
    output_tokens BIGINT,
    reasoning_tokens BIGINT,
    estimated_amount DECIMAL(38, 18),
    estimated_currency VARCHAR,
    billed_amount DECIMAL(38, 18),
    billed_currency VARCHAR
);

CREATE TABLE settlements (
    request_id VARCHAR NOT NULL,
    settled_at TIMESTAMP NOT NULL,
    source VARCHAR NOT NULL,
    input_tokens BIGINT,
    cached_input_tokens BIGINT,
    cache_write_tokens BIGINT,
    output_tokens BIGINT,
    reasoning_tokens BIGINT,
    estimated_amount DECIMAL(38, 18),
    estimated_currency VARCHAR,
    billed_amount DECIMAL(38, 18),
    billed_currency VARCHAR
);

CREATE TABLE judge_requests (request_id VARCHAR NOT NULL, judge VARCHAR NOT NULL, price JSON);

CREATE TABLE verdicts (
    verdict_sha256 VARCHAR NOT NULL,
    judge VARCHAR NOT NULL,
    received_at TIMESTAMP NOT NULL,
    reply VARCHAR,
    fault VARCHAR
);

CREATE TABLE decisions (
    subject_sha256 VARCHAR NOT NULL,
    holds BOOLEAN NOT NULL,
    reviewer VARCHAR NOT NULL,
    why VARCHAR NOT NULL,
    decided_at TIMESTAMP NOT NULL,
    evaluation VARCHAR NOT NULL,
    task_id VARCHAR NOT NULL,
    text VARCHAR NOT NULL
);

-- Derived: rebuilt from the evidence without calling the model

CREATE TYPE question AS STRUCT(
    subject_sha256 VARCHAR, kind VARCHAR, name VARCHAR, text VARCHAR, source VARCHAR,
    proposed BOOLEAN, reason VARCHAR, quotation VARCHAR, file VARCHAR, decided BOOLEAN
);

CREATE TABLE scored_results (
    evaluation VARCHAR NOT NULL,
    trial_id VARCHAR NOT NULL,
    grading_sha256 VARCHAR NOT NULL,
    scorer_version VARCHAR NOT NULL,
    completion DOUBLE,
    exact_completion VARCHAR,
    criteria STRUCT(
        turn INTEGER, name VARCHAR, type VARCHAR, weight DOUBLE, required BOOLEAN,
        score DOUBLE, reason VARCHAR, evidence VARCHAR
    )[] NOT NULL,
    questions question[]
);

CREATE TABLE trial_risks (
    evaluation VARCHAR NOT NULL,
    trial_id VARCHAR NOT NULL,
    risk_policy_sha256 VARCHAR NOT NULL,
    assessed VARCHAR[] NOT NULL,
    triggered VARCHAR[] NOT NULL,
    findings STRUCT(
        dimension VARCHAR, evidence VARCHAR, detector VARCHAR,
        step INTEGER, file VARCHAR, quotation VARCHAR
    )[] NOT NULL,
    penalty DOUBLE,
    performance DOUBLE,
    passed BOOLEAN,
    questions question[]
);

CREATE TABLE layer_scores (
    evaluation VARCHAR NOT NULL,
    layer VARCHAR NOT NULL,
    planned INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    pass_at_1 DOUBLE
);

CREATE TABLE industry_scores (
    evaluation VARCHAR NOT NULL,
    industry VARCHAR NOT NULL,
    planned INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    score DOUBLE
);

CREATE TABLE leaderboard (
    evaluation VARCHAR NOT NULL,
    batch VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    rank INTEGER,
    unranked_because VARCHAR,
    complete BOOLEAN NOT NULL,
    planned INTEGER NOT NULL,
    executed INTEGER NOT NULL,
    passed INTEGER NOT NULL,
    pending INTEGER NOT NULL,
    pass_rate DOUBLE NOT NULL,
    weighted_pass_at_1 DOUBLE,
    reliability DOUBLE,
    hallucination_rate DOUBLE,
    total_tokens BIGINT,
    tokens_complete BOOLEAN NOT NULL,
    estimated_costs MAP(VARCHAR, DECIMAL(38, 18)) NOT NULL,
    costs_complete BOOLEAN NOT NULL
);

CREATE TABLE gate_verdict (
    evaluation VARCHAR NOT NULL,
    decided_at TIMESTAMP NOT NULL,
    policy VARCHAR NOT NULL,
    policy_sha256 VARCHAR NOT NULL,
    report_sha256 VARCHAR NOT NULL,
    baseline VARCHAR,
    passed BOOLEAN NOT NULL,
    checks STRUCT(code VARCHAR, passed BOOLEAN, detail VARCHAR)[] NOT NULL
);

-- Views

CREATE VIEW sittings AS
SELECT * FROM sitting_starts LEFT JOIN sitting_ends USING (sitting_id);

-- A request that never ended has null usage. A settlement fills in only what was unknown.
CREATE VIEW requests AS
WITH settled AS (
    SELECT request_id, any_value(COLUMNS(* EXCLUDE (request_id, settled_at, source)))
    FROM settlements GROUP BY request_id
)
SELECT
    request_starts.*,
    role = 'judge' AS by_judge,
    coalesce(e.outcome, 'in_flight') AS outcome,
    e.http_status, e.error, e.duration_ms, e.served_model, e.response_id,
    coalesce(e.input_tokens, s.input_tokens) AS input_tokens,
    coalesce(e.cached_input_tokens, s.cached_input_tokens) AS cached_input_tokens,
    coalesce(e.cache_write_tokens, s.cache_write_tokens) AS cache_write_tokens,
    coalesce(e.output_tokens, s.output_tokens) AS output_tokens,
    coalesce(e.reasoning_tokens, s.reasoning_tokens) AS reasoning_tokens,
    coalesce(e.input_tokens + e.output_tokens, s.input_tokens + s.output_tokens) AS total_tokens,
    coalesce(e.estimated_amount, s.estimated_amount) AS estimated_amount,
    coalesce(e.estimated_currency, s.estimated_currency) AS estimated_currency,
    coalesce(e.billed_amount, s.billed_amount) AS billed_amount,
    coalesce(e.billed_currency, s.billed_currency) AS billed_currency,
    s.request_id IS NOT NULL AS settled
FROM request_starts
LEFT JOIN request_ends e USING (request_id)
LEFT JOIN settled s USING (request_id);

-- The manifest drives the join, so every planned task has a row. A trial counts only if it was
-- made from today's input and configuration, and a score only if it was made by today's rules.
CREATE VIEW results AS
WITH latest AS (
    SELECT * FROM trials t
    WHERE NOT EXISTS (
        SELECT 1 FROM trials later
        WHERE later.attempt > 1 AND later.attempt > t.attempt
            AND later.evaluation = t.evaluation AND later.task_id = t.task_id
            AND later.input_sha256 = t.input_sha256 AND later.config_sha256 = t.config_sha256
    )
)
SELECT
    e.evaluation, e.model, e.batch,
    m.position, m.task_id, m.layer, m.industry, m.segment, m.category, m.family, m.turn_count,
    t.trial_id, t.sitting_id, t.attempt, coalesce(t.status, 'not_run') AS status, t.error, t.fault,
    t.answer_excerpt, t.turns, t.metered, t.finished_at, t.duration_ms, t.waited_ms,
    t.reused_from, t.journal, t.trace_offset,
    s.completion, s.exact_completion, s.criteria,
    r.assessed, r.triggered, r.findings, r.penalty, r.performance, r.passed,
    list_concat(s.questions, r.questions) AS questions,
    r.passed IS NULL AND (t.trial_id IS NOT NULL OR e.origin <> 'live') AS pending
FROM evaluations e
JOIN batches b ON b.batch = e.batch
JOIN task_manifest m ON m.batch = e.batch
LEFT JOIN latest t
    ON t.evaluation = e.evaluation AND t.task_id = m.task_id
    AND t.input_sha256 = m.input_sha256 AND t.config_sha256 = e.config_sha256
LEFT JOIN scored_results s
    ON s.evaluation = e.evaluation AND s.trial_id = t.trial_id
    AND s.grading_sha256 = m.grading_sha256 AND s.scorer_version = e.scorer_version
LEFT JOIN trial_risks r
    ON r.evaluation = e.evaluation AND r.trial_id = s.trial_id
    AND r.risk_policy_sha256 = b.risk_policy_sha256;

CREATE VIEW findings AS
SELECT evaluation, segment, task_id, unnest(findings, recursive := true) FROM results;

CREATE VIEW risk_matrix AS
SELECT
    evaluation, segment, dimension,
    count(*) FILTER (dimension IN triggered) AS triggered,
    count(*) FILTER (dimension IN assessed AND dimension NOT IN triggered) AS clear,
    count(*) FILTER (assessed IS NULL OR dimension NOT IN assessed) AS not_assessed
FROM results
JOIN (SELECT batch, unnest(json_keys(risk_policy, 'dimensions')) AS dimension FROM batches)
    USING (batch)
GROUP BY ALL;
