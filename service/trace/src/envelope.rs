//! Spells a batch in Sentry's envelope format. Every byte of a report's body is written here.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::{
    batch::{Batch, Fault},
    span::{Timing, Work},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The stretch of a command that a batch covers.
pub(crate) struct Run<'a> {
    pub(crate) name: &'a str,
    pub(crate) start: SystemTime,
    pub(crate) end: SystemTime,
    /// With none, the command goes on.
    pub(crate) exit_status: Option<u8>,
}

/// An envelope holds one event. Errors come first, in case time runs out.
pub(crate) fn all(run: &Run, batch: &Batch) -> Vec<(&'static str, String)> {
    let trace = json!({"trace_id": event_id(), "span_id": span_id(), "op": "command"});
    let errors =
        (batch.faults.iter()).map(|fault| ("error", wrap("event", run, error(fault, &trace))));
    errors
        .chain([(
            "transaction",
            wrap("transaction", run, transaction(run, batch, &trace)),
        )])
        .collect()
}

fn wrap(kind: &str, run: &Run, mut event: Value) -> String {
    let id = event_id();
    event["event_id"] = json!(id);
    event["timestamp"] = json!(seconds(run.end));
    event["transaction"] = json!(run.name);
    event["platform"] = json!("native");
    event["release"] = json!(format!("dropzone-zero@{VERSION}"));
    event["tags"] = json!({"os": std::env::consts::OS, "arch": std::env::consts::ARCH});
    event["sdk"] = json!({"name": "dz", "version": VERSION, "settings": {"infer_ip": "never"}});
    let event = event.to_string();
    let item = json!({"type": kind, "length": event.len()});
    format!("{}\n{item}\n{event}\n", json!({"event_id": id}))
}

fn error(fault: &Fault, trace: &Value) -> Value {
    let (level, exception) = match fault {
        Fault::Error(class) => ("error", json!({"type": class})),
        Fault::Panic { file, line } => (
            "fatal",
            json!({
                "type": "panic",
                "value": format!("{file}:{line}"),
                "mechanism": {"type": "panic", "handled": false},
                "stacktrace": {"frames": [{"filename": file, "lineno": line}]},
            }),
        ),
    };
    json!({"level": level, "exception": {"values": [exception]}, "contexts": {"trace": trace}})
}

fn transaction(run: &Run, batch: &Batch, trace: &Value) -> Value {
    let mut root = trace.clone();
    root["status"] = json!(status(run.exit_status.is_none_or(|status| status < 2)));
    root["data"] = json!(batch.counts);
    if let Some(status) = run.exit_status {
        root["data"]["process.exit.code"] = json!(status);
    }
    let spans: Vec<_> = batch.spans.iter().map(|one| span(one, trace)).collect();
    // A span may have begun before the last batch was taken, and the clock may have been put back.
    let starts = batch.spans.iter().map(|span| span.start);
    json!({
        "type": "transaction",
        "transaction_info": {"source": "task"},
        "start_timestamp": seconds(starts.fold(run.start.min(run.end), SystemTime::min)),
        "contexts": {"trace": root},
        "spans": spans,
    })
}

fn span(timing: &Timing, trace: &Value) -> Value {
    let (op, description, data) = match &timing.work {
        Work::Task { name, size } => ("task".into(), (*name).into(), json!({"size": size})),
        Work::Model {
            operation,
            model,
            has_picture,
            tokens,
        } => {
            let mut data = json!({
                "gen_ai.operation.name": operation,
                "gen_ai.provider.name": "ollama",
                "gen_ai.request.model": model,
                "gen_ai.response.model": model,
                "gen_ai.cost.total_tokens": 0,
                "dz.has_picture": has_picture,
            });
            if let Some((input_tokens, output_tokens)) = tokens {
                data["gen_ai.usage.input_tokens"] = json!(input_tokens);
                data["gen_ai.usage.output_tokens"] = json!(output_tokens);
                data["gen_ai.usage.total_tokens"] =
                    json!(input_tokens.saturating_add(*output_tokens));
            }
            (
                format!("gen_ai.{operation}"),
                format!("{operation} {model}"),
                data,
            )
        }
    };
    json!({
        "trace_id": trace["trace_id"],
        "parent_span_id": trace["span_id"],
        "span_id": span_id(),
        "op": op,
        "description": description,
        "start_timestamp": seconds(timing.start),
        "timestamp": seconds(timing.start + timing.length),
        "status": status(timing.is_complete),
        "data": data,
    })
}

fn status(is_ok: bool) -> &'static str {
    if is_ok { "ok" } else { "internal_error" }
}

fn seconds(time: SystemTime) -> f64 {
    (time.duration_since(UNIX_EPOCH).unwrap_or_default()).as_secs_f64()
}

fn event_id() -> String {
    format!("{:032x}", fastrand::u128(1..))
}

fn span_id() -> String {
    format!("{:016x}", fastrand::u64(1..))
}
