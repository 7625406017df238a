//! Decides which of the prefixes that look like any text a file really has.

use super::{EnvelopeSet, FIRST_BYTES, Fit, Opened, ROWS, stern};
use crate::api::Level;
use crate::hash::SPREADER;
use crate::parse::Context;
use crate::parse::format::{Claim, Format};
use crate::parse::layers::Layers;

const MOST_LINES: usize = 2000;
/// A prefix that fits a third of the lines fits some of so many.
const SAMPLED_LINES: u64 = 64;

/// A prefix must fit a good share of `lines`, and something must show that it is one: a header behind it, its own
/// look, or stern's notice.
pub fn detect<'a>(lines: &[&'a [u8]], context: &mut Context<'a>) -> EnvelopeSet {
    let lines: Vec<_> = lines.iter().take(MOST_LINES).filter(|line| !line.is_empty()).copied().collect();
    let may_fit = |body: &[u8], row: usize| FIRST_BYTES.set(body) >> row & 1 == 1;
    // Steps of the golden ratio fall into no rhythm that the lines may have.
    let places = (0..SAMPLED_LINES).map(|step| ((step.wrapping_mul(SPREADER) >> 32) * lines.len() as u64) >> 32);
    let sample = bodies_of(&mut places.filter_map(|at| lines.get(at as usize)), context);
    let is_telling = 2 * sample.len() as u64 > SAMPLED_LINES;
    let mut rows: Vec<_> = (0..).zip(&ROWS).filter_map(|(row, it)| Some((row, it, it.proves_itself?))).collect();
    rows.retain(|(row, envelope, _)| {
        !is_telling || sample.iter().any(|body| may_fit(body, *row) && (envelope.open)(body, context).is_some())
    });
    if rows.is_empty() {
        return EnvelopeSet::default();
    }
    let bodies = bodies_of(&mut lines.iter(), context);
    let notices: Vec<&[u8]> = bodies.iter().copied().filter(|body| body.starts_with(b"+ ")).take(50).collect();
    let mut best = (0, EnvelopeSet::default());
    for (row, envelope, proves_itself) in rows {
        let fit = |&line: &&'a [u8]| {
            let Opened { content, writer, .. } = (envelope.open)(line, context)?;
            let (prefix, inside) = (&line[..line.len().saturating_sub(content.len())], Layers::of(content, context));
            let (own, inner) = (Layers::of(line, context).header(context), inside.header(context));
            // `[main] INFO text` is one layout, not a prefix before another, and so is Go's logger with its prefix.
            let is_proven = proves_itself(line)
                || notices.iter().any(|notice| stern::announces(notice, prefix))
                || (inside.is_enveloped() && !content.starts_with(b" "))
                || inner.is_some_and(|(format, header)| match own {
                    Some((own_format, _)) => {
                        header.stamp.is_some() && (format != own_format || Format::of(format).name != "golog")
                    }
                    None => header.claim != Claim::Weak,
                });
            let is_full_header = inner.is_some_and(|(_, header)| header.stamp.is_some() && header.level != Level::None);
            Some(Fit {
                line,
                content,
                writer,
                own_level: own.map(|(_, header)| header.level),
                is_proven,
                is_full_header,
            })
        };
        let fits: Vec<Fit> = bodies.iter().filter(|body| may_fit(body, row)).filter_map(fit).collect();
        let proven = (envelope.count_proofs)(&fits);
        if fits.len() * 3 >= bodies.len() && proven * 20 >= fits.len() && proven > best.0 {
            best = (proven, EnvelopeSet(1 << row));
        }
    }
    best.1
}

/// What is inside the envelopes that count in every file, where that is anything.
fn bodies_of<'a>(lines: &mut dyn Iterator<Item = &&'a [u8]>, context: &mut Context<'a>) -> Vec<&'a [u8]> {
    lines.map(|line| Layers::of(line, context).body()).filter(|body| !body.is_empty()).collect()
}
