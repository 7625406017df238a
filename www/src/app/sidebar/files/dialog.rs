//! How one file was read, and the user's word on its clock.

use logpane::api::{ClockOverride, FileId, Request};
use logpane::parse::value::{format_duration, parse_duration};
use yew::prelude::*;

use crate::app::format;
use crate::app::hooks::{use_app, use_watch};
use crate::app::settings::FormatsDialog;
use crate::app::sidebar::compare::Side;
use crate::app::widgets::{Dialog, edit, form_error, labelled, link, paragraph, text_input};

#[derive(PartialEq, Properties)]
pub struct FileDialogProps {
    pub id: FileId,
}

#[component]
pub fn FileDialog(&FileDialogProps { id }: &FileDialogProps) -> Html {
    let app = use_app();
    let (file, clock) = use_watch(move |state| (state.files.get(id as usize).cloned(), state.clock()));
    let draft = use_state(|| Draft::of(file.as_ref().map(|file| file.clock_override).unwrap_or_default()));
    let error = use_state(|| None);
    let Some(file) = file else { return html! {} };

    let (wishes, set_error) = (draft.read(), error.setter());
    let onsubmit = app.on(move |app, event: SubmitEvent| {
        event.prevent_default();
        match wishes {
            Ok(clock) => {
                app.submit(async move |app| app.read_again(Request::SetClock { file: id, clock }).await, &set_error)
            }
            Err(message) => set_error.set(Some(message.into())),
        }
    });
    let compare_as = |label: &'static str, side: Side| {
        let query = file.query.clone();
        let onclick = app.on(move |app, _| {
            app.close_dialog();
            app.compare(|sides| sides.set(side, query.clone()));
        });
        link(label, onclick)
    };
    let input = |value: &String, placeholder: &'static str, write: fn(&mut Draft, String)| {
        text_input(value, placeholder, edit(&draft, write))
    };
    let size =
        [format::bytes(file.bytes), format::counted(file.lines, "line"), format::counted(file.records, "record")];
    let span = file.first.zip(file.last).map(|(first, last)| {
        format!(
            "{} {} to {} {} {}",
            clock.date(first),
            clock.time(first),
            clock.date(last),
            clock.time(last),
            clock.zone(last)
        )
    });
    let facts = [
        ("Path", file.name.clone()),
        ("Size", size.join(", ")),
        ("Read as", file.reading.clone()),
        ("Times", span.unwrap_or_default()),
        ("Clock", file.clock.clone()),
    ];
    html! {
        <Dialog title={file.short_name.clone()} class="about-file">
            <dl class="facts">
                for (name, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
                    <div><dt>{name}</dt><dd>{value}</dd></div>
                }
            </dl>
            <p class="links">
                {link("Define a format…", app.opens(html! { <FormatsDialog /> }))}
                if file.included && app.state().files.len() > 1 {
                    {compare_as("Use as the baseline", Side::Baseline)}
                    {compare_as("Compare with the baseline", Side::Now)}
                }
            </p>
            if file.first.is_some() {
                <form class="form" {onsubmit}>
                    <h3>{"Correct the clock"}</h3>
                    <div class="form-row">
                        {labelled("Year", "", input(&draft.year, "As found", |draft, text| draft.year = text))}
                        {labelled("Zone", "such as +02:00", input(&draft.zone, "As found", |draft, text| draft.zone = text))}
                        {labelled("Shift", "such as -1m30s", input(&draft.shift, "None", |draft, text| draft.shift = text))}
                    </div>
                    {paragraph("muted", "Year and zone apply where the log does not write them. The shift is added to every time.")}
                    {form_error(error.as_ref())}
                    <div class="dialog-actions"><button class="button primary">{"Apply"}</button></div>
                </form>
            }
        </Dialog>
    }
}

#[derive(Clone)]
struct Draft {
    year: String,
    zone: String,
    shift: String,
}

impl Draft {
    fn of(ClockOverride { year, zone, shift }: ClockOverride) -> Self {
        let sign = if shift < 0 { "-" } else { "" };
        Self {
            year: year.map(|year| year.to_string()).unwrap_or_default(),
            zone: zone.map(format::zone_name).unwrap_or_default(),
            shift: if shift == 0 {
                String::new()
            } else {
                let seconds = shift.abs() as f64 / 1e6;
                // The short form rounds, and saving the form again must not move the clock.
                let short = Some(format_duration(seconds)).filter(|short| read_shift(short) == Some(shift.abs()));
                format!("{sign}{}", short.unwrap_or_else(|| format!("{seconds}s")))
            },
        }
    }

    fn read(&self) -> Result<ClockOverride, &'static str> {
        fn optional<T>(text: &str, read: fn(&str) -> Option<T>, help: &'static str) -> Result<Option<T>, &'static str> {
            let text = text.replace(' ', "").replace('−', "-");
            if text.is_empty() { Ok(None) } else { read(&text).map(Some).ok_or(help) }
        }
        Ok(ClockOverride {
            year: optional(&self.year, |text| text.parse().ok(), "Write the year in four digits.")?,
            zone: optional(&self.zone, read_zone, "Write the zone as UTC, +2 or -03:30.")?,
            shift: optional(&self.shift, read_shift, "Write the shift with its units, as 250ms or -1h30m.")?
                .unwrap_or(0),
        })
    }
}

fn signed(text: &str) -> (i32, &str) {
    text.strip_prefix('-').map_or((1, text.trim_prefix('+')), |rest| (-1, rest))
}

fn read_zone(text: &str) -> Option<i32> {
    let text = text.to_uppercase();
    let (sign, digits) = signed(text.trim_start_matches("UTC").trim_start_matches("GMT"));
    let (hours, minutes) = match digits {
        "" | "Z" => ("0", "0"),
        _ if digits.len() == 4 && !digits.contains(':') => digits.split_at_checked(2)?,
        _ => digits.split_once(':').unwrap_or((digits, "0")),
    };
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok().filter(|minutes| *minutes < 60)?);
    Some(sign * (i32::from(hours) * 3600 + i32::from(minutes) * 60))
}

fn read_shift(text: &str) -> Option<i64> {
    let (sign, length) = signed(text);
    let seconds = if length == "0" { 0.0 } else { parse_duration(length.as_bytes())? };
    Some((f64::from(sign) * seconds * 1e6).round() as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zones_as_people_write_them() {
        let zones = ["utc", "+2", "-03:30", "+0545", "UTC+01:00", "Paris", "2:75"].map(read_zone);
        assert_eq!(zones, [Some(0), Some(7200), Some(-12600), Some(20700), Some(3600), None, None]);
    }

    #[test]
    fn what_the_form_shows_reads_back_the_same() {
        for shift in [0, 250_000, -90_000_000, 3_600_001_000] {
            let clock = ClockOverride { year: Some(2019), zone: Some(-12600), shift };
            assert_eq!(Draft::of(clock).read(), Ok(clock));
        }
    }
}
