//! The bars, and what each stands for in words.

use std::fmt::Write;

use logpane::api::{Bucket, Level};
use yew::prelude::*;

use super::PartProps;
use crate::app::format;

const HEIGHT: f64 = 50.0;
/// So that one error among millions of records still shows.
const LEAST_HEIGHT: f64 = 2.0;
/// So that a view of one record is not a wall of colour.
const WIDEST_BAR: f64 = 40.0;
/// From the bottom up: a class, and its levels.
const LAYERS: [(&str, &[Level]); 3] = [
    ("errors", &[Level::Fatal, Level::Error]),
    ("warnings", &[Level::Warn]),
    ("others", &[Level::Info, Level::Debug, Level::Trace, Level::None]),
];

#[component]
pub(super) fn Bars(PartProps { timeline, width }: &PartProps) -> Html {
    let most = timeline.buckets.iter().map(|bucket| bucket.levels.iter().sum::<u32>()).max().unwrap_or(0).max(1);
    let pitch = f64::from(*width) / timeline.buckets.len() as f64;
    let (mut layers, mut problems) = (LAYERS.map(|_| String::new()), String::new());
    for (index, bucket) in timeline.buckets.iter().enumerate() {
        let (middle, half) = ((index as f64 + 0.5) * pitch, pitch.min(WIDEST_BAR) / 2.0);
        let (left, right) = ((middle - half).round(), (middle + half).round() - 1.0);
        let rectangle =
            |path: &mut String, bottom: f64, top: f64| _ = write!(path, "M{left} {bottom}V{top}H{right}V{bottom}z");
        let mut bottom = HEIGHT;
        for (path, (_, levels)) in layers.iter_mut().zip(LAYERS) {
            let count: u32 = levels.iter().map(|&level| bucket.levels[level as usize]).sum();
            if count > 0 {
                let height = (f64::from(count) / f64::from(most) * (HEIGHT - LEAST_HEIGHT)).round().max(LEAST_HEIGHT);
                rectangle(path, bottom, bottom - height);
                bottom -= height;
            }
        }
        if bucket.problems > 0 {
            rectangle(&mut problems, HEIGHT + 5.0, HEIGHT + 2.0);
        }
    }
    html! {
        <svg aria-hidden="true">
            for (path, (class, _)) in layers.into_iter().zip(LAYERS) { <path {class} d={path} /> }
            <path class="problems" d={problems} />
        </svg>
    }
}

/// `120 records: 2 error, 118 info · 5 problems`.
pub fn describe(buckets: &[Bucket]) -> String {
    let sum = |count: &dyn Fn(&Bucket) -> u32| buckets.iter().map(count).sum::<u32>();
    let mut text = format::counted(sum(&|bucket| bucket.levels.iter().sum()), "record");
    let levels = Level::ALL[1..].iter().rev().map(|&level| (level, sum(&|bucket| bucket.levels[level as usize])));
    for (index, (level, count)) in levels.filter(|(_, count)| *count > 0).enumerate() {
        _ = write!(text, "{} {} {}", if index == 0 { ':' } else { ',' }, format::count(count), level.name());
    }
    match sum(&|bucket| bucket.problems) {
        0 => text,
        problems => format!("{text} · {}", format::counted(problems, "problem")),
    }
}
