CREATE TABLE store.alerts (
    alert_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    watch text COLLATE "C" NOT NULL,
    kind text NOT NULL CHECK (kind IN ('urgent', 'surge', 'chronic', 'silence')),
    subject text NOT NULL,
    started_at timestamptz NOT NULL,
    ended_at timestamptz,
    observed double precision,
    expected double precision
);

CREATE VIEW public.alerts AS
SELECT alert_id, watch, kind, subject, started_at, ended_at, observed, expected FROM store.alerts;

CREATE VIEW analyst.alerts AS SELECT * FROM public.alerts;
