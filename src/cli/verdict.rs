//! What `verify` prints: a table, or one line of JSON.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    app::printable,
    verify::{Class, Counts, DepthKind, Detail, Finding, Summary},
};

/// Of many views only so many of those that failed are listed, which keeps the table short.
const MOST_LISTED_VIEWS: usize = 20;

pub(super) struct Verdict {
    pub source: Source,
    /// Of all the views together.
    pub summary: Summary,
    pub views: u32,
    pub failed_views: Vec<FailedView>,
    pub diagnosis: Vec<Finding>,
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
    diagnosis: Vec<PrintedFinding<'a>>,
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
    fn sentence(&self) -> String {
        let summary = &self.summary;
        if summary.passed() {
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
            passed: summary.passed(),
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
            diagnosis: self.diagnosis.iter().map(PrintedFinding::of).collect(),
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
        lines.push(row("view", "pixels", Class::ALL.map(Class::name)));
        if self.views == 1 {
            lines.push(row_of_counts("1", self.summary.counts));
        } else {
            let listed = self.failed_views.iter().take(MOST_LISTED_VIEWS);
            lines.extend(listed.map(|view| row_of_counts(&view.number.to_string(), view.counts)));
            lines.push(row_of_counts(&format!("1-{}", self.views), self.summary.counts));
        }
        lines.push(format!("scope    {}", self.summary.scope()));
        lines.push(self.sentence());
        for finding in &self.diagnosis {
            let percent = 100.0 * finding.explains();
            lines.push(format!("{}: {} (explains {percent:.1}% of the pixels)", finding.cause(), finding.message()));
        }
        let is_wrong_dump = matches!(self.source, Source::Dump { .. }) && self.summary.mismatches() > 0;
        if is_wrong_dump && self.diagnosis.is_empty() && self.summary.shows_something {
            lines.push("None of the usual mistakes explains it. --heatmap shows where the pixels differ.".into());
        }
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}

fn row<T: std::fmt::Display>(name: &str, total: T, by_class: [T; Class::ALL.len()]) -> String {
    format!("{name:5}{total:>11}{}", by_class.map(|cell| format!("{cell:>11}")).concat())
}

fn row_of_counts(name: &str, counts: Counts) -> String {
    row(name, counts.total(), Class::ALL.map(|class| counts[class]))
}

impl<'a> PrintedFinding<'a> {
    fn of(finding: &'a Finding) -> Self {
        let mut details = Map::new();
        for (key, detail) in &finding.details {
            let value = match detail {
                Detail::Number(number) => Value::from(*number),
                Detail::Pair(pair) => Value::from(*pair),
                Detail::Text(text) => Value::from(text.as_str()),
            };
            details.insert((*key).into(), value);
        }
        Self { cause: finding.cause(), explains: finding.explains(), message: finding.message(), details }
    }
}
