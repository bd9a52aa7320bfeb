//! What `verify` prints: a table, or one line of JSON.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{
    app::printable,
    verify::{Class, Counts, DepthError, DepthKind, Detail, Finding, SensorReport, Summary, Whereabouts},
};

/// Of many views only so many of those that failed are listed, which keeps the table short.
const MOST_LISTED_VIEWS: usize = 20;

pub(super) struct Verdict {
    pub passed: bool,
    pub source: Source,
    /// Of all the views together.
    pub summary: Summary,
    pub views: u32,
    pub failed_views: Vec<FailedView>,
    /// It is empty unless there are several dumps.
    pub frames: Vec<FrameLine>,
    pub diagnosis: Vec<Finding>,
    pub notes: Vec<Finding>,
    pub whereabouts: Option<Whereabouts>,
    /// These two are of the worst view.
    pub error: Option<DepthError>,
    pub sensor: Option<SensorReport>,
}

pub(super) struct FrameLine {
    /// Its name in the camera file.
    pub name: Option<String>,
    pub file: String,
    pub passed: bool,
    pub counts: Counts,
    pub error: Option<DepthError>,
    /// It is empty if the frame was not diagnosed.
    pub causes: Vec<String>,
}

pub(super) struct FailedView {
    /// From 1.
    pub number: u32,
    pub counts: Counts,
}

/// Where the depths came from.
pub(super) enum Source {
    Gpu { adapter: String, reads_depth_buffer: bool },
    Dump { file: String, channel: Option<String>, kind: DepthKind, is_kind_stated: bool },
}

/// Its fields are the keys of the JSON, in their order.
#[derive(Serialize)]
struct PrintedVerdict<'a> {
    passed: bool,
    adapter: &'a str,
    views: u32,
    pixels: usize,
    agree: usize,
    edge: usize,
    tie: usize,
    mismatch: usize,
    resolution: Option<f64>,
    objects_in_view: usize,
    objects_seen: usize,
    error: Value,
    diagnosis: Vec<PrintedFinding<'a>>,
    notes: Vec<PrintedFinding<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    errors_lie: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sensor: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    frames: Vec<Value>,
    depth_source: String,
    depth_kind: Option<String>,
    depth_channel: Option<&'a str>,
    verdict: String,
}

#[derive(Serialize)]
struct PrintedFinding<'a> {
    cause: &'a str,
    explains: f64,
    message: &'a str,
    /// What was measured, under keys that depend on the cause.
    #[serde(flatten)]
    details: Map<String, Value>,
}

impl Source {
    fn description(&self) -> String {
        match self {
            Self::Gpu { reads_depth_buffer: true, .. } => "the depth buffer".into(),
            Self::Gpu { .. } => "the depth written beside each id; this back end cannot read its depth buffer".into(),
            Self::Dump { file, channel, kind, is_kind_stated } => {
                let channel = channel.as_ref().map(|name| format!(", channel {name}")).unwrap_or_default();
                let choice = if *is_kind_stated { "" } else { ", the kind that fits best" };
                format!("{file}{channel}, read as {kind}{choice}")
            }
        }
    }
}

impl Verdict {
    /// Of one view, with nothing to say of it yet.
    pub fn new(source: Source, summary: Summary) -> Self {
        Self {
            passed: summary.passed(),
            source,
            summary,
            views: 1,
            failed_views: Vec::new(),
            frames: Vec::new(),
            diagnosis: Vec::new(),
            notes: Vec::new(),
            whereabouts: None,
            error: None,
            sensor: None,
        }
    }

    fn sentence(&self) -> String {
        let summary = &self.summary;
        let failed_frames = self.frames.iter().filter(|frame| !frame.passed).count();
        if failed_frames > 0 {
            format!("FAILED: {failed_frames} of {} frames", self.frames.len())
        } else if let Some(sensor) = &self.sensor {
            format!("{}: {}", if self.passed { "passed" } else { "FAILED" }, sensor.reason())
        } else if self.passed {
            format!("passed: {}", summary.reason())
        } else if !summary.has_faults() && !self.diagnosis.is_empty() {
            "FAILED: no depth lies within the camera's planes".into()
        } else {
            format!("FAILED: {}", summary.reason())
        }
    }

    pub fn json(&self) -> impl Serialize {
        let summary = &self.summary;
        let mut printed = PrintedVerdict {
            passed: self.passed,
            adapter: "none",
            views: self.views,
            pixels: summary.counts.total(),
            agree: summary.counts[Class::Agree],
            edge: summary.counts[Class::Edge],
            tie: summary.counts[Class::Tie],
            mismatch: summary.counts[Class::Mismatch],
            resolution: summary.resolution,
            objects_in_view: summary.objects.in_view(),
            objects_seen: summary.objects.seen(),
            error: error_json(self.error),
            diagnosis: self.diagnosis.iter().map(PrintedFinding::of).collect(),
            notes: self.notes.iter().map(PrintedFinding::of).collect(),
            errors_lie: self.whereabouts.as_ref().map(whereabouts_json),
            sensor: self.sensor.as_ref().map(sensor_json),
            frames: self.frames.iter().map(frame_json).collect(),
            depth_source: self.source.description(),
            depth_kind: None,
            depth_channel: None,
            verdict: self.sentence(),
        };
        match &self.source {
            Source::Gpu { adapter, .. } => printed.adapter = adapter,
            Source::Dump { kind, channel, .. } => {
                printed.depth_kind = Some(kind.to_string());
                printed.depth_channel = channel.as_deref();
            }
        }
        printed
    }

    pub fn table(&self) -> String {
        let mut lines = Vec::new();
        if let Source::Gpu { adapter, .. } = &self.source {
            lines.push(format!("adapter  {adapter}"));
        }
        lines.push(format!("depth    {}", self.source.description()));
        // A sensor's pixels are never exact, so their classes say nothing.
        if self.sensor.is_none() {
            lines.extend(self.counts());
            lines.push(format!("scope    {}", self.summary.scope()));
        } else {
            lines.extend(self.frames.iter().map(|frame| {
                format!("{}  {}", frame.error.map_or("no overlap".into(), error_in_words), frame.in_words())
            }));
        }
        let of_worst = if self.views > 1 { ", in the worst view" } else { "" };
        lines.extend(self.error.map(|error| format!("error    {}{of_worst}", error_in_words(error))));
        lines.extend(self.sensor.iter().flat_map(sensor_lines));
        lines.push(self.sentence());
        for finding in &self.diagnosis {
            let percent = 100.0 * finding.explains();
            lines.push(format!("{}: {} (explains {percent:.1}% of the pixels)", finding.cause(), finding.message()));
        }
        lines.extend(self.notes.iter().map(|note| format!("note, {}: {}", note.cause(), note.message())));
        if let Some(whereabouts) = self.whereabouts.as_ref().filter(|_| self.summary.shows_something) {
            lines.push("None of the usual mistakes explains it. --heatmap shows where the pixels differ.".into());
            lines.push(whereabouts.sentence());
        }
        lines.iter().map(|line| printable(line) + "\n").collect()
    }

    fn counts(&self) -> Vec<String> {
        let mut lines = vec![row("view", "pixels", Class::ALL.map(Class::name))];
        if self.views == 1 {
            lines.push(row_of_counts("1", self.summary.counts));
            return lines;
        }
        for (number, frame) in (1..).zip(&self.frames) {
            lines.push(format!("{}  {}", row_of_counts(&format!("{number}"), frame.counts), frame.in_words()));
        }
        let listed = self.failed_views.iter().take(MOST_LISTED_VIEWS);
        lines.extend(listed.map(|view| row_of_counts(&view.number.to_string(), view.counts)));
        lines.push(row_of_counts(&format!("1-{}", self.views), self.summary.counts));
        lines
    }
}

impl FrameLine {
    fn in_words(&self) -> String {
        let causes = if self.causes.is_empty() { String::new() } else { format!(": {}", self.causes.join(", ")) };
        format!("{}  {}{causes}", if self.passed { "passed" } else { "FAILED" }, self.file)
    }
}

fn row<T: std::fmt::Display>(name: &str, total: T, by_class: [T; Class::ALL.len()]) -> String {
    format!("{name:5}{total:>11}{}", by_class.map(|cell| format!("{cell:>11}")).concat())
}

fn row_of_counts(name: &str, counts: Counts) -> String {
    row(name, counts.total(), Class::ALL.map(|class| counts[class]))
}

fn error_in_words(error: DepthError) -> String {
    format!(
        "median {:.1e}, p95 {:.1e}, max {:.1e}, bias {:+.1e}",
        error.median(),
        error.p95(),
        error.max(),
        error.bias()
    )
}

fn sensor_lines(sensor: &SensorReport) -> Vec<String> {
    let mut lines =
        vec![format!("sensor   {:.1}% holes, {:.1}% outliers", 100.0 * sensor.holes, 100.0 * sensor.outliers)];
    lines.extend(sensor.fitted.as_ref().map(|fitted| {
        format!(
            "fitted   scaled by {}, moved by {} and turned by {} degrees, the median error is {:.1e}",
            fitted.scale, fitted.moved, fitted.turned, fitted.median_error
        )
    }));
    lines
}

fn error_json(error: Option<DepthError>) -> Value {
    json!(error.map(|it| json!({"median": it.median(), "p95": it.p95(), "max": it.max(), "bias": it.bias()})))
}

fn whereabouts_json(lie: &Whereabouts) -> Value {
    json!({
        "objects": Vec::from_iter(lie.objects.iter().map(|(name, share)| json!({"name": name, "share": share}))),
        "on_edges": lie.on_edges,
        "grows_with_distance": lie.grows_with_distance,
        "grows_with_radius": lie.grows_with_radius,
        "message": lie.sentence(),
    })
}

fn sensor_json(sensor: &SensorReport) -> Value {
    let fitted = sensor.fitted.as_ref();
    let fitted =
        fitted.map(|it| json!({"scale": it.scale, "moved": it.moved, "turned": it.turned, "median": it.median_error}));
    json!({"bound": sensor.bound, "holes": sensor.holes, "outliers": sensor.outliers, "fitted": fitted})
}

fn frame_json(frame: &FrameLine) -> Value {
    json!({
        "name": frame.name,
        "file": frame.file,
        "passed": frame.passed,
        "mismatch": frame.counts[Class::Mismatch],
        "error": error_json(frame.error),
        "causes": frame.causes,
    })
}

impl<'a> PrintedFinding<'a> {
    fn of(finding: &'a Finding) -> Self {
        let mut details = Map::new();
        for (key, detail) in &finding.details {
            let value = match detail {
                Detail::Number(number) => Value::from(*number),
                Detail::Pair(pair) => Value::from(*pair),
                Detail::Triple(triple) => Value::from(*triple),
                Detail::Text(text) => Value::from(text.as_str()),
            };
            details.insert((*key).into(), value);
        }
        Self { cause: finding.cause(), explains: finding.explains(), message: finding.message(), details }
    }
}
